#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "kernels/loops/krylov.h"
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

/// The same on the device.
inline DistributedMatrix finite_device_matrix(Assembler& assembler) {
  DistributedMatrix matrix = assembler.assemble_on_device();
  const Array<double>& values = matrix.local.values;
  const double size = matrix.device().sum(values.size(), kernels::AbsoluteSum{{}, values.data()})[0];
  if (!matrix.communicator.all(std::isfinite(size))) throw BadDiagonal();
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
    DistributedMatrix matrix = finite_device_matrix(*assembler_);
    assembler_.reset();
    cycle_.emplace(std::move(matrix), dofs_->components() > 1 ? dofs_.get() : nullptr);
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
