#pragma once

#include "operators/dofs.h"

namespace lobatto {

/// An operator's diagonal to within 3%, in a quarter of the memory. That is enough to estimate round-off with.
/// Everything is collective.
class RoughDiagonal {
 public:
  RoughDiagonal() = default;
  /// The fixed entries are left out.
  RoughDiagonal(const Dofs& dofs, Array<double> entries);

  /// Of the positive entries; 0 if there are none.
  double harmonic_mean() const { return harmonic_mean_; }
  /// Of the sizes of all entries.
  double mean() const { return mean_; }
  /// The norm of the diagonal times x.
  double norm_of_product(const Array<double>& x) const;

 private:
  const Dofs* dofs_ = nullptr;
  Array<unsigned short> leading_bits_;
  double harmonic_mean_ = 0;
  double mean_ = 0;
};

}  // namespace lobatto
