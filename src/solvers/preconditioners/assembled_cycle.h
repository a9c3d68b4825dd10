#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "operators/assembly.h"
#include "solvers/amg/algebraic_multigrid.h"
#include "solvers/preconditioners/v_cycle.h"

namespace lobatto {

/// Collective; throws BadDiagonal.
inline SparseRows finite_matrix(Assembler& assembler, const Communicator& communicator) {
  SparseRows matrix = assembler.assemble();
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (!communicator.all(std::all_of(matrix.values.begin(), matrix.values.end(), is_finite))) throw BadDiagonal();
  return matrix;
}

/// An algebraic multigrid cycle on a form's assembled matrix. Everything is collective.
template <class Real>
class AssembledCycle final : public CoarsestCycle<Real> {
 public:
  explicit AssembledCycle(const Form& form, Usage usage = Usage::repeated) : dofs_(form.test) {
    assembler_.emplace(form, usage);
  }

  void prepare() override {
    const SparseRows matrix = finite_matrix(*assembler_, dofs_->communicator());
    assembler_.reset();
    cycle_.emplace(matrix, dofs_->device(), dofs_->communicator());
  }

  void apply(const Array<Real>& b, Array<Real>& x) override {
    cycle_->apply(b.data(), x.data());
    dofs_->spread_owned(x);
    dofs_->zero_fixed(x);
  }

 private:
  std::shared_ptr<Dofs> dofs_;
  std::optional<Assembler> assembler_;
  std::optional<AlgebraicMultigrid<Real>> cycle_;
};

}  // namespace lobatto
