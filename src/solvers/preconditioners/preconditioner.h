#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stdexcept>

#include "operators/form.h"

namespace lobatto {

/// An approximate inverse of a symmetric positive definite operator. Everything is collective. A constructor starts
/// compiling, and prepare() does the rest of the set-up.
class Preconditioner {
 public:
  Preconditioner() = default;
  Preconditioner(const Preconditioner&) = delete;
  Preconditioner& operator=(const Preconditioner&) = delete;
  virtual ~Preconditioner() = default;

  /// Throws BadDiagonal.
  virtual void prepare() = 0;

  /// z ≈ A⁻¹ r. `size` is about the norm of r; it keeps FP32 within its range.
  virtual void apply(const Array<double>& r, double size, Array<double>& z) = 0;

  /// The same for several vectors.
  virtual void apply_to_each(std::span<const Array<double>* const> r, std::span<const double> sizes,
                             std::span<Array<double>> z) {
    for (std::size_t i = 0; i < r.size(); ++i) apply(*r[i], sizes[i], z[i]);
  }

  /// In place of apply, for one that has z / size in FP32 anyway: that vector, until the next call. This spares the
  /// caller a vector. The others do nothing, and return null.
  virtual const Array<float>* apply_in_fp32(const Array<double>& /*r*/, double /*size*/) { return nullptr; }
};

/// An operator's diagonal is not positive and finite in the precision at hand. Thrown on every rank.
struct BadDiagonal : std::runtime_error {
  BadDiagonal() : std::runtime_error("the operator's diagonal is not positive and finite") {}
};

/// 1 / diagonal, with 0 at the fixed entries. Collective; throws BadDiagonal.
template <class Real>
Array<Real> inverse_of(const Array<double>& diagonal, const Dofs& dofs);

std::unique_ptr<Preconditioner> make_jacobi(const Form& form);

/// A BoomerAMG cycle on the fully assembled matrix.
std::unique_ptr<Preconditioner> make_assembled_amg(const Form& form);

}  // namespace lobatto
