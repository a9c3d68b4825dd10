// The linear analysis: K x = f, with x given at the fixed entries.
#include <cmath>
#include <functional>
#include <utility>

#include "analysis/failures.h"
#include "analysis/linear_solves.h"
#include "model/systems/adjoint_solver.h"
#include "operators/links.h"
#include "operators/vector_updates.h"
#include "solvers/warm_start.h"

namespace lobatto {

RefinedSolution LinearSolves::solve(LinearEquations& equations, const SparseVector& fixed, Loading loading) {
  const bool is_new = std::exchange(equations_, &equations) != &equations;
  if (is_new) make_solver();
  const Dofs& dofs = equations.dofs();

  Array<double> b = loading == Loading::with_load ? equations.load() : dofs.zeros<double>();
  dofs.backend().prepare();
  const SparseVector load_at_constraints = at_constrained_nodes(dofs, b);
  add_product(-1, fixed, b);  // even for values of 0: a coefficient out of its range shows here as NaN
  require_finite(b);
  dofs.zero_fixed(b);
  // If slanted supports take nearly all of the load, the rounding of that part would be left along their normals.
  dofs.project_slanted(b);
  if (is_new) solver_->prepare();
  Array<double> x(dofs.device(), dofs.size());
  context_->end_set_up();

  const SolveResult result = iterate(b, x);
  context_->count(result);
  context_->note_preconditioner(solver_->preconditioner_used());
  context_->end_solve();
  if (is_new && equations_ == problem_ && !context_->result.matrix) context_->keep_matrix(solver_->form(), equations);
  if (!result.converged) throw failure();
  require_finite(x);

  // Restore the load in b. Keeping a copy through the solve would take one more vector.
  context_->lap();
  solver_->rest();
  fixed.add_to(dofs, x);
  if (!fixed.is_zero(dofs.communicator())) add_product(1, fixed, b);
  load_at_constraints.overwrite_in(dofs, b);
  RefinedSolution refined = equations.refine(*solver_, b, loading, std::move(x));
  context_->count_refinement(refined.corrections);
  context_->note_preconditioner(solver_->preconditioner_used());
  refined.corrections.iterations > 0 ? context_->end_solve() : context_->end_set_up();
  if (!refined.corrections.converged) throw failure();
  return refined;
}

// A scalar problem's unknowns count from a datum. The projection finds it, if the constants are in the basis.
void LinearSolves::start_near(Array<double> guess) {
  const Dofs& dofs = problem_->dofs();
  has_guess_ = true;
  dofs.zero_fixed(guess);
  solutions_.add(dofs, guess);
  if (dofs.are_displacements() || problem_->nodal_space() != dofs.shared_space()) return;
  Array<double> ones(dofs.device(), std::vector<double>(dofs.size(), 1));
  values_to_unknowns(dofs, ones);
  dofs.zero_fixed(ones);
  solutions_.add(dofs, ones);
}

void LinearSolves::make_solver() {
  const Case& input = context_->input;
  const std::string_view role = equations_ == problem_ ? std::string_view(input.study.physics) : "auxiliary";
  LinearSystem system = equations_->matrix();
  has_approximation_ = system.approximation.has_value();
  solver_.emplace(std::move(system), input.solver,
                  is_repeated_ || has_guess_ ? nullptr : warm_start_for(role, equations_->dofs(), input.solver));
}

void LinearSolves::renew_matrix() {
  for (const SubOperator& part : solver_->form().parts)
    for (const Binding& input : part.inputs)
      if (input.data) input.data->refresh();
  solver_->operator_changed();
  // A preconditioner that shares the matrix's data is no longer whole.
  if (!has_approximation_ || !keeps_solutions()) solver_->refresh();
}

SolveResult LinearSolves::iterate(const Array<double>& b, Array<double>& x) {
  if (!keeps_solutions() && !(has_guess_ && equations_ == problem_)) return solver_->solve(b, x);
  const bool has_guess = solutions_.project(solver_->matrix(), /*is_symmetric=*/true, b, x);
  const SolveResult result = has_guess ? solver_->solve_from_guess(b, x) : solver_->solve(b, x);
  if (result.converged && keeps_solutions()) solutions_.add(equations_->dofs(), x);
  return result;
}

void LinearSolves::add_product(double factor, const SparseVector& fixed, Array<double>& b) {
  const Dofs& dofs = equations_->dofs();
  Array<double> product(dofs.device(), dofs.size());
  solver_->matrix().apply_to_all_rows(fixed.dense(dofs), product);
  add_multiple(b, factor, product);
}

void LinearSolves::require_finite(const Array<double>& vector) const {
  if (!std::isfinite(one_norm(equations_->dofs(), vector))) equations_->explain_bad_numbers();
}

NoAnswer LinearSolves::failure() const {
  return linear_failure(context_->input, context_->solver_totals(), *equations_);
}

void analyse(LinearProblem& problem, AnalysisContext& context) {
  const auto solves = std::make_shared<LinearSolves>(problem, context);
  for (Array<double>& guess : context.observer.guesses(problem.dofs())) solves->start_near(std::move(guess));
  bool is_plain = true;  // else several solves are combined, as for terminals, and so would the adjoints have to be
  context.result.solution = problem.solve([&](LinearEquations& equations, const SparseVector& fixed, Loading loading) {
    is_plain = is_plain && &equations == &problem && loading == Loading::with_load;
    return solves->solve(equations, fixed, loading);
  });
  if (is_plain) context.result.adjoint = AdjointSolver::of(solves->solver(), problem.scale());
  if (context.result.adjoint) context.result.adjoint->keep(solves);
}

}  // namespace lobatto
