// Linear buckling: the lowest positive factors with (K + factor L) x = 0, where L is the stiffness that the loads add.
#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "analysis/failures.h"
#include "analysis/loaded_body.h"
#include "analysis/modes.h"
#include "base/log.h"
#include "base/wording.h"

namespace lobatto {
namespace {

NoAnswer nothing_buckles(const Case& input, double largest) {
  if (!std::isfinite(largest))
    return {StopReason::no_buckling,
            input.boundaries_place,
            {"nothing buckles, since the body carries no load",
             "Give a load, a displacement or a thermal strain. The eigenvalues are the factors on all of them."}};
  return {StopReason::no_buckling,
          input.boundaries_place,
          {fmt::format("nothing buckles: the body is stable up to {:.2g} times these loads, far beyond small strain",
                       largest),
           "Only positive factors are sought. If the loads may act the other way, reverse their signs."}};
}

NoAnswer buckling_failure(const Eigenpairs& pairs, const System& system, AnalysisContext& context) {
  const Case& input = context.input;
  const int found = static_cast<int>(pairs.values.size());
  if (pairs.solve.reason != StopReason::max_iterations || found == 0 || found == input.mode_count.value)
    return linear_failure(input, context.solver_totals(), system);
  return {pairs.solve.reason,
          input.mode_count.place,
          {fmt::format("only {} of {} had converged after {} iterations", found,
                       counted(input.mode_count.value, "load factor"), pairs.solve.iterations),
           fmt::format("Set modes.count to {}, or raise solver.max_iterations. The higher factors of a stocky body "
                       "lie very close together.",
                       found)}};
}

}  // namespace

void analyse(BucklingProblem& problem, AnalysisContext& context) {
  const Case& input = context.input;
  LoadedBody body(problem, context);
  const double largest = body.state().largest_factor();
  if (!std::isfinite(largest)) throw nothing_buckles(input, largest);

  LoadFactorProblem equations{problem.equations(), body.forms(), largest};
  const Form stiffness = equations.unloaded.stiffness;
  {
    const std::shared_ptr<LinearSolver> solver = body.lend_solver();
    equations.preconditioner = {solver, solver->preconditioner()};
    equations.preconditioner_used = solver->preconditioner_used();
  }
  context.end_set_up();
  Eigenpairs pairs =
      lowest_load_factors(std::move(equations), input.mode_count.value, input.solver, accuracy_of_modes(input));
  context.count(pairs.solve);
  context.note_preconditioner(pairs.preconditioner);
  context.end_solve();
  if (!pairs.solve.converged) throw buckling_failure(pairs, problem, context);
  if (pairs.values.empty()) throw nothing_buckles(input, largest);
  for (std::size_t i = 0; i < pairs.values.size(); ++i) body.require_conservative(pairs.vectors[i], pairs.values[i]);
  context.end_solve();

  if (std::ssize(pairs.values) < input.mode_count.value)
    log::notice(fmt::format("modes.count is {}, but only {} can be found up to {:.2g}, far beyond small strain",
                            input.mode_count.value, counted(std::ssize(pairs.values), "load factor"), largest));
  context.result.eigenvalues = pairs.values;
  record_modes(
      problem, stiffness, body.state().stiffness(stiffness.test, -1), std::move(pairs),
      [](double peak) { return 1 / peak; }, context);
}

}  // namespace lobatto
