#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "operators/assembly.h"
#include "solvers/amg/algebraic_multigrid.h"
#include "solvers/preconditioner.h"

namespace lobatto {

/// An algebraic multigrid cycle on a form's assembled matrix. Everything is collective.
template <class Real>
class AssembledCycle {
 public:
  explicit AssembledCycle(const Form& form, Usage usage = Usage::repeated) : dofs_(form.test) {
    assembler_.emplace(form, usage);
  }

  /// Throws BadDiagonal.
  void prepare() {
    const SparseRows matrix = assembler_->assemble();
    assembler_.reset();
    const bool finite =
        std::all_of(matrix.values.begin(), matrix.values.end(), [](double v) { return std::isfinite(v); });
    if (!dofs_->communicator().all(finite)) throw BadDiagonal();
    cycle_.emplace(matrix, dofs_->device(), dofs_->communicator());
  }

  void apply(const Array<Real>& b, Array<Real>& x) {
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
