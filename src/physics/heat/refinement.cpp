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

RefinedSolution HeatRefinement::refine_step(const CurrentState& current) {
  const Dofs& dofs = *spaces_->at(input_->degree.value).dofs;
  current_ = current;
  refined_ = Array<double>(dofs.device(), dofs.size());
  refined_.copy_from(*current.rise);
  return refine(std::max(current.flows, two_norm(dofs, *current.storage)));
}

void HeatRefinement::find_residual(const CurrentState& current, Array<double>& r) {
  residual_(*current.rise, r);
  if (!refinement_.is_noisy(*current.rise, r)) return;
  current_ = current;
  Array<double> of_cells(r.device(), r.size());
  accurate_residual(*current.rise, r, of_cells);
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
  if (current_) balance_->set_current_state(current_->stage_time, *current_->rise, *current_->storage);
  return balance_->evaluate(x, r, of_cells);
}

}  // namespace lobatto
