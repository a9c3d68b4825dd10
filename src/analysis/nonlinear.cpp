// The nonlinear analysis: Newton's method, with continuation where it fails alone.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "analysis/context.h"
#include "analysis/failures.h"
#include "base/log.h"
#include "model/systems/adjoint_solver.h"
#include "model/systems/datum.h"
#include "operators/links.h"
#include "operators/vector_updates.h"
#include "solvers/feedback.h"

namespace lobatto {
namespace {

/// Newton's method on a steady problem, with smoothing for a law that jumps.
class SteadyNewton {
 public:
  /// The problem must be prepared.
  SteadyNewton(NonlinearProblem& problem, SolverTotals& totals)
      : problem_(&problem),
        totals_(&totals),
        newton_(problem.equations(), problem.solver()),
        shift_(problem.dofs().zeros<double>()) {}

  /// A state that is unstable counts as not converged.
  NewtonResult solve(double load_factor, Array<double>& x) {
    problem_->set_load_factor(load_factor);
    const std::optional<double> widest = problem_->widest_smoothing();
    NewtonResult result = widest ? solve_across_jumps(x, *widest) : iterate(x, {});
    problem_->equations().linearize(x);
    if (result.solve.converged && !is_stable(x))
      result.solve = {.relative_residual = result.solve.relative_residual, .reason = StopReason::unstable};
    return result;
  }

  /// The same for the whole load, from an x that is nearly right. Its small residual must not tighten the target.
  NewtonResult solve_from_nearby(Array<double>& x) {
    reference_ = std::numeric_limits<double>::infinity();
    NewtonResult result = solve(1, x);
    reference_ = 0;
    return result;
  }

  const Array<double>* out_of_range() const { return newton_.out_of_range(); }

 private:
  bool is_stable(const Array<double>& x) {
    NonlinearSystem& equations = problem_->equations();
    return problem_->is_stable() &&
           !(equations.has_partial_jacobian() && has_growing_feedback(equations, problem_->solver(), x));
  }

  NewtonResult iterate(Array<double>& x, NewtonSettings settings) {
    settings.linear = problem_->is_linear();
    settings.reference = reference_;
    problem_->find_shift(x, shift_);
    NewtonResult result = newton_.solve(x, settings, &shift_);
    totals_->iterations += result.solve.iterations;
    if (!settings.linear) totals_->newton_iterations += result.iterations;
    return result;
  }

  /// Leaves x as it was unless it converges.
  NewtonResult try_from(Array<double>& x, const NewtonSettings& settings) {
    Array<double> trial = problem_->dofs().zeros<double>();
    trial.copy_from(x);
    NewtonResult result = iterate(trial, settings);
    if (result.solve.converged) x.swap(trial);
    return result;
  }

  // A full step moves a jump across any number of cells, though it raises the residual on the way. If full steps do not
  // converge, the jumps are smoothed, and then sharpened a little at a time.
  NewtonResult solve_across_jumps(Array<double>& x, double widest) {
    constexpr NewtonSettings full_steps{.max_iterations = 15, .line_search = LineSearch::none};
    NewtonResult result = try_from(x, full_steps);
    if (result.solve.converged || result.solve.reason == StopReason::not_finite) return result;

    double width = 4 * widest;
    for (double ratio = 0.25; width > 1e-4 * widest && ratio < 0.9;) {
      problem_->set_smoothing(ratio * width);
      const bool converged = try_from(x, {.max_iterations = 15, .line_search = LineSearch::energy}).solve.converged;
      if (converged) width *= ratio;
      ratio = converged ? std::max(0.25, ratio * std::sqrt(ratio)) : std::sqrt(ratio);
    }
    problem_->set_smoothing(0);
    result = try_from(x, full_steps);
    return result.solve.converged ? result : iterate(x, {});
  }

  NonlinearProblem* problem_;
  SolverTotals* totals_;
  Newton newton_;
  Array<double> shift_;
  double reference_ = 0;
};

/// The last stable state that was found as the loads were raised.
struct StableLimit {
  double load_factor = 0;
  Array<double> x{};
};

/// Raises the loads from 0, in steps that are small enough to stay in stable states.
StableLimit follow_stable_states(const NonlinearProblem& whole, SolverTotals& totals) {
  const std::unique_ptr<NonlinearProblem> problem = whole.ramped();
  if (!problem) return {};
  problem->set_load_factor(1e-3);
  StableLimit limit{0, problem->first_guess()};
  if (!problem->prepare(limit.x)) return limit;

  SteadyNewton newton(*problem, totals);
  Array<double> x = problem->dofs().zeros<double>();
  for (double increment = 0.25; limit.load_factor < 1 && increment > std::max(5e-4 * limit.load_factor, 1e-6);) {
    const double factor = std::min(1.0, limit.load_factor + increment);
    x.copy_from(limit.x);
    if (newton.solve(factor, x).solve.converged) {
      limit.load_factor = factor;
      limit.x.swap(x);
    } else {
      increment = (factor - limit.load_factor) / 2;
    }
  }
  return limit;
}

/// The solution of an earlier pass, if there is one.
std::optional<Array<double>> nearby_state(NonlinearProblem& problem, Observer& observer) {
  Dofs& dofs = problem.dofs();
  std::vector<Array<double>> guesses = observer.guesses(dofs);
  if (guesses.empty()) return std::nullopt;
  if (const auto* system = dynamic_cast<const CountsFromDatum*>(&problem)) {
    Array<double> level(dofs.device(), std::vector(dofs.size(), system->datum()));
    values_to_unknowns(dofs, level);
    add_multiple(guesses.front(), -1, level);
  }
  return std::move(guesses.front());
}

void log_newton_residuals(const SolverTotals& totals) {
  if (totals.newton_residuals.empty()) return;
  log::line("Newton", fmt::format("residuals {:.1e}", fmt::join(totals.newton_residuals, " ")));
}

}  // namespace

void analyse(NonlinearProblem& problem, AnalysisContext& context) {
  SolverTotals& totals = context.solver_totals();
  problem.set_load_factor(1);
  Array<double> x = problem.first_guess();
  std::optional<Array<double>> nearby = nearby_state(problem, context.observer);
  if (nearby && !problem.prepare(*nearby)) nearby.reset();
  if (!nearby && !problem.prepare(x)) throw bad_start(context.input, problem, x, 0);
  SteadyNewton newton(problem, totals);
  context.end_set_up();

  NewtonResult result;
  if (nearby) result = newton.solve_from_nearby(*nearby);
  if (nearby && result.solve.converged) x.swap(*nearby);
  nearby.reset();
  if (!result.solve.converged) result = newton.solve(1, x);
  StableLimit limit;
  if (!result.solve.converged && result.solve.reason != StopReason::not_finite)
    limit = follow_stable_states(problem, totals);
  if (limit.load_factor == 1 && !(result.solve.reason == StopReason::unstable && problem.has_given_guess())) {
    x.copy_from(limit.x);
    result = newton.solve(1, x);
  }

  RefinedSolution refined{};
  if (result.solve.converged) {
    problem.solver().rest();
    Array<double> copy = problem.dofs().zeros<double>();
    copy.copy_from(x);
    refined = problem.refine(std::move(copy));
    totals.refinement_iterations = refined.corrections.iterations;
    if (!refined.corrections.converged) result.solve = refined.corrections;
  }
  context.end_solve();
  context.note_ending(result, problem.is_linear());
  context.note_preconditioner(problem.solver().preconditioner_used());
  log_newton_residuals(totals);

  if (limit.load_factor > 0 && limit.load_factor < 1)
    throw newton_failure(context.input, problem,
                         {.reason = StopReason::unstable, .x = limit.x, .load_factor = limit.load_factor});
  if (!result.solve.converged)
    throw newton_failure(context.input, problem, {result.solve.reason, x, newton.out_of_range()}, result.iterations);
  context.result.solution = problem.solution(std::move(refined));
  context.keep_matrix(problem.solver().form(), problem);
  context.result.adjoint = AdjointSolver::of(problem.solver(), problem.scale());
}

}  // namespace lobatto
