#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "operators/assembly.h"
#include "solvers/direct/cholesky.h"
#include "solvers/preconditioners/v_cycle.h"

namespace lobatto {

/// How a form's matrix is to be factorised.
struct Factorisation {
  direct::Elimination elimination;
  direct::Package package;
};

/// The inverse of a form's assembled matrix. The factor is on the host, so vectors cross to it and back. Everything is
/// collective.
template <class Real>
class FactorisedCycle final : public CoarsestCycle<Real> {
 public:
  FactorisedCycle(const Form& form, std::shared_ptr<const Factorisation> plan, Usage usage);

  /// Throws BadDiagonal, or as SparseCholesky does.
  void prepare() override;
  void apply(const Array<Real>& b, Array<Real>& x) override;

  /// Many at once cost little more than one.
  void apply_to_each(std::span<const Array<Real>* const> sources, std::span<Array<Real>> solutions);

 private:
  std::shared_ptr<Dofs> dofs_;
  std::shared_ptr<const Factorisation> plan_;
  std::optional<Assembler> assembler_;
  std::optional<direct::SparseCholesky> factor_;
  std::vector<Real> staged_;
  std::vector<double> vectors_;
};

/// The factorisation of the whole form, as a preconditioner. The iteration around it makes up for its rounding.
std::unique_ptr<Preconditioner> make_direct(const Form& form, std::shared_ptr<const Factorisation> plan);

}  // namespace lobatto
