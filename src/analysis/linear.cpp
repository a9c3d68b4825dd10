// The linear analysis: K x = f, with x given at the fixed entries.
#include <cmath>
#include <functional>
#include <optional>
#include <utility>

#include "analysis/context.h"
#include "analysis/failures.h"
#include "operators/vector_updates.h"
#include "solvers/warm_start.h"

namespace lobatto {
namespace {

/// Makes a problem's solves. Consecutive solves of the same equations share a solver.
class LinearSolves {
 public:
  LinearSolves(const LinearProblem& problem, AnalysisContext& context) : problem_(&problem), context_(&context) {}

  RefinedSolution solve(LinearEquations& equations, const SparseVector& fixed, Loading loading) {
    const bool is_new = std::exchange(equations_, &equations) != &equations;
    const Dofs& dofs = equations.dofs();
    const SolverSettings& settings = context_->input.solver;
    const std::string_view role =
        equations_ == problem_ ? std::string_view(context_->input.study.physics) : "auxiliary";
    if (is_new) solver_.emplace(equations.matrix(), settings, warm_start_for(role, dofs, settings));

    Array<double> b = loading == Loading::with_load ? equations.load() : dofs.zeros<double>();
    dofs.backend().prepare();
    const SparseVector load_at_constraints = at_constrained_nodes(dofs, b);
    add_product(-1, fixed, b);  // even for values of 0: a coefficient out of its range shows here as NaN
    require_finite(b);
    dofs.zero_fixed(b);
    if (is_new) solver_->prepare();
    Array<double> x(dofs.device(), dofs.size());
    context_->end_set_up();

    const SolveResult result = solver_->solve(b, x);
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

 private:
  /// Adds `factor` times K times the fixed values to b, in every row.
  void add_product(double factor, const SparseVector& fixed, Array<double>& b) {
    const Dofs& dofs = equations_->dofs();
    Array<double> product(dofs.device(), dofs.size());
    solver_->matrix().apply_to_all_rows(fixed.dense(dofs), product);
    add_multiple(b, factor, product);
  }

  void require_finite(const Array<double>& vector) const {
    if (!std::isfinite(one_norm(equations_->dofs(), vector))) equations_->explain_bad_numbers();
  }

  NoAnswer failure() const { return linear_failure(context_->input, context_->solver_totals(), *equations_); }

  const LinearEquations* problem_;
  AnalysisContext* context_;
  LinearEquations* equations_ = nullptr;
  std::optional<LinearSolver> solver_;
};

}  // namespace

void analyse(LinearProblem& problem, AnalysisContext& context) {
  LinearSolves solves(problem, context);
  context.result.solution = problem.solve(std::bind_front(&LinearSolves::solve, &solves));
}

}  // namespace lobatto
