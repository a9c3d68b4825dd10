#include "analysis/loaded_body.h"

#include <functional>
#include <utility>

#include "analysis/failures.h"

namespace lobatto {

LoadedBody::LoadedBody(PrestressedProblem& problem, AnalysisContext& context)
    : context_(&context),
      statics_(&problem.statics()),
      solves_(std::make_shared<LinearSolves>(*statics_, context)),
      state_(problem.loaded_state(statics_->solve(std::bind_front(&LinearSolves::solve, solves_.get())))) {
  if (const Form skew = state_->skew_stiffness(); !skew.parts.empty()) skew_.emplace(skew);
}

LoadForms LoadedBody::forms() const { return std::bind_front(&LoadedState::stiffness, state_.get()); }

std::shared_ptr<LinearSolver> LoadedBody::lend_solver() {
  std::shared_ptr<LinearSolver> lent(solves_, &solves_->solver());
  if (!skew_) solves_.reset();
  return lent;
}

// A skew-symmetric S does no work on the mode x, so it changes the eigenvalue only to second order, by about
// S x . K⁻¹ S x over x . K x.
void LoadedBody::require_conservative(const Array<double>& mode, double factor) {
  constexpr double harmless = 1e-3;
  if (!skew_) return;
  LinearSolver& solver = solves_->solver();
  const Dofs& dofs = statics_->dofs();
  Array<double> forces(dofs.device(), dofs.size()), motion(dofs.device(), dofs.size());
  solver.matrix().apply(mode, forces);
  const double energy = dofs.dot(mode, forces), elastic = two_norm(dofs, forces);
  skew_->apply(mode, forces);
  if (factor * two_norm(dofs, forces) < 1e-8 * elastic) return;

  if (const SolveResult solve = solver.solve(forces, motion, 1e-6); !solve.converged) {
    context_->count(solve);
    throw linear_failure(context_->input, context_->solver_totals(), *statics_);
  }
  if (factor * dofs.dot(forces, motion) * factor <= harmless * energy) return;
  throw NoAnswer(StopReason::unstable, context_->input.boundaries_place,
                 {"a pressure turns with its face, and this one is not conservative, since it ends at a free edge or "
                  "varies from place to place. The body may flutter under it, which these modes cannot tell",
                  "If the load keeps its direction, give it as a `traction` or a `force`. If it does turn, "
                  "`physics: hyperelasticity` finds where the body loses its stability."});
}

}  // namespace lobatto
