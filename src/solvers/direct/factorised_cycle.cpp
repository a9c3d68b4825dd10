#include "solvers/direct/factorised_cycle.h"

#include <algorithm>
#include <utility>

#include "solvers/preconditioners/assembled_cycle.h"

namespace lobatto {
namespace {

class DirectPreconditioner final : public Preconditioner {
 public:
  DirectPreconditioner(const Form& form, std::shared_ptr<const Factorisation> plan)
      : inverse_(form, std::move(plan), Usage::repeated) {}

  void prepare() override { inverse_.prepare(); }
  void apply(const Array<double>& r, double /*size*/, Array<double>& z) override { inverse_.apply(r, z); }
  void apply_to_each(std::span<const Array<double>* const> r, std::span<const double> /*sizes*/,
                     std::span<Array<double>> z) override {
    inverse_.apply_to_each(r, z);
  }

 private:
  FactorisedCycle<double> inverse_;
};

}  // namespace

template <class Real>
FactorisedCycle<Real>::FactorisedCycle(const Form& form, std::shared_ptr<const Factorisation> plan, Usage usage)
    : dofs_(form.test), plan_(std::move(plan)), assembler_(std::in_place, form, usage) {}

template <class Real>
void FactorisedCycle<Real>::prepare() {
  SparseRows matrix = finite_matrix(*assembler_, dofs_->communicator());
  assembler_.reset();
  factor_.emplace(std::move(matrix), plan_->elimination, plan_->package, dofs_->communicator());
  staged_.resize(dofs_->owned_size());
}

template <class Real>
void FactorisedCycle<Real>::apply(const Array<Real>& b, Array<Real>& x) {
  const Array<Real>* source = &b;
  apply_to_each({&source, 1}, {&x, 1});
}

template <class Real>
void FactorisedCycle<Real>::apply_to_each(std::span<const Array<Real>* const> sources,
                                          std::span<Array<Real>> solutions) {
  vectors_.clear();
  for (const Array<Real>* source : sources) {
    if (!staged_.empty()) dofs_->device().download(staged_.data(), source->data(), staged_.size() * sizeof(Real));
    vectors_.insert(vectors_.end(), staged_.begin(), staged_.end());
  }
  factor_->solve(vectors_, static_cast<int>(sources.size()));
  auto next = vectors_.begin();
  for (Array<Real>& solution : solutions) {
    for (Real& entry : staged_) entry = static_cast<Real>(*next++);
    if (!staged_.empty()) solution.upload(staged_);
    dofs_->spread_owned(solution);
    dofs_->zero_fixed(solution);
  }
}

template class FactorisedCycle<double>;
template class FactorisedCycle<float>;

std::unique_ptr<Preconditioner> make_direct(const Form& form, std::shared_ptr<const Factorisation> plan) {
  return std::make_unique<DirectPreconditioner>(form, std::move(plan));
}

}  // namespace lobatto
