#include "analysis/failures.h"

#include <fmt/core.h>

#include <string>
#include <utility>

namespace lobatto {
namespace {

Explanation explain_cancellation() {
  return {"the coefficients differ so much that round-off swamps the flows or forces",
          "Make the largest less extreme. In place of a huge convection coefficient or spring, fix the value itself."};
}

std::string remedy_for_singular(const SolverSettings& solver, StopReason reason) {
  const char* suspect =
      solver.krylov == KrylovMethod::petsc
          ? "Try the default solver.krylov in place of PETSc's. If that fails too, the operator"
      : reason == StopReason::stagnation
          ? "GMRES needs a good preconditioner: try the default solver settings. If that fails too, the operator"
          : "The operator";
  return fmt::format(
      "{} is singular to double precision: look for a part that is held very weakly or not at all, and for a "
      "coefficient that is nearly 0 somewhere.",
      suspect);
}

std::string remedy_for_slow(const Case& input, const char* first_try, const System& system) {
  const char* other = input.solver.preconditioner != PreconditionerKind::automatic ? ", or solver.preconditioner: auto"
                      : system.suits_amg()                                         ? ", or solver.preconditioner: amg"
                                                                                   : "";
  return fmt::format("Try {}{}. Flat or very stretched cells slow it down: see `lobatto mesh`.{}", first_try, other,
                     input.analysis == Analysis::modal ? " So does a huge contrast in mass or stiffness." : "");
}

Explanation explain_linear(const Case& input, const SolverTotals& totals, const System& system) {
  const auto cause = [&](const char* ending) {
    return fmt::format("the solver {} after {} iterations, with a relative residual of {:.2g} where rtol is {:g}",
                       ending, totals.iterations, totals.relative_residual, input.solver.rtol);
  };
  switch (totals.reason) {
    case StopReason::cancellation: return explain_cancellation();
    case StopReason::divergence: return {cause("diverged"), remedy_for_singular(input.solver, totals.reason)};
    case StopReason::stagnation:
      return {cause("had stopped making progress"), remedy_for_singular(input.solver, totals.reason)};
    case StopReason::max_iterations:
      return {cause("had not converged"), remedy_for_slow(input, "a higher solver.max_iterations", system)};
    default: return {cause("broke down"), remedy_for_slow(input, "solver.precision: double", system)};
  }
}

/// The remedy is empty where only the physics can suggest one.
Explanation explain_newton(StopReason reason, int iterations) {
  switch (reason) {
    case StopReason::cancellation: return explain_cancellation();
    case StopReason::max_iterations:
      return {"a linear solve had not converged",
              "Try a higher solver.max_iterations, or another solver.preconditioner."};
    case StopReason::step_size: return {"no step was short enough to follow the solution", {}};
    case StopReason::line_search: return {"Newton's method found no step that lowers the residual", {}};
    case StopReason::newton_iterations:
      return {fmt::format("Newton's method had not converged after {} iterations", iterations), {}};
    default: return {"a linear solve broke down", {}};
  }
}

}  // namespace

NoAnswer linear_failure(const Case& input, const SolverTotals& totals, const System& system) {
  return {totals.reason, input, explain_linear(input, totals, system)};
}

NoAnswer newton_failure(const Case& input, const NewtonProblem& problem, const FailedState& failed, int iterations) {
  Explanation general = explain_newton(failed.reason, iterations);
  general.cause.insert(0, at_time(input, failed.time));
  return problem.explain(failed, std::move(general));
}

NoAnswer bad_start(const Case& input, const NewtonProblem& problem, const Array<double>& x, double time) {
  return newton_failure(input, problem, {.reason = StopReason::not_finite, .x = x, .time = time});
}

}  // namespace lobatto
