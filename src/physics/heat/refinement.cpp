#include "physics/heat/refinement.h"

#include <algorithm>
#include <utility>

namespace lobatto {

HeatRefinement::HeatRefinement(const HeatCase& input, HeatSpaces& spaces, LinearSolver& solver, double scale,
                               Residual residual)
    : input_(&input), spaces_(&spaces), scale_(scale), residual_(std::move(residual)), refinement_(*this, solver) {}

RefinedSolution HeatRefinement::refine_steady(Array<double> rise) {
  refined_ = std::move(rise);
  return refine({});
}

RefinedSolution HeatRefinement::refine_row(const Present& present) {
  const Dofs& dofs = *spaces_->at(input_->degree.value).dofs;
  present_ = present;
  refined_ = Array<double>(dofs.device(), dofs.size());
  refined_.copy_from(*present.rise);
  return refine(std::max(present.flows, two_norm(dofs, *present.storage)));
}

void HeatRefinement::find_residual(const Present& present, Array<double>& r) {
  residual_(*present.rise, r);
  if (!refinement_.is_noisy(*present.rise, r)) return;
  present_ = present;
  Array<double> of_cells(r.device(), r.size());
  accurate_residual(*present.rise, r, of_cells);
}

RefinedSolution HeatRefinement::refine(std::optional<double> flows) {
  const Dofs& dofs = *spaces_->at(input_->degree.value).dofs;
  Array<double> r(dofs.device(), dofs.size());
  residual_(refined_, r);
  IterativeRefinement::Result result = refinement_.refine(refined_, r, flows);

  return refined_solution(dofs, std::move(refined_), r, scale_, std::move(result));
}

double HeatRefinement::accurate_residual(const Array<double>& x, Array<double>& r, Array<double>& of_cells) {
  if (!balance_) balance_.emplace(*input_, *spaces_, scale_);
  if (present_) balance_->set_present(present_->instant, *present_->rise, *present_->storage);
  return balance_->evaluate(x, r, of_cells);
}

}  // namespace lobatto
