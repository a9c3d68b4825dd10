#include "analysis/path_step.h"

#include <fmt/ranges.h>

#include <string>

#include "analysis/load_failures.h"
#include "base/log.h"

namespace lobatto {
namespace {

std::string level_in_words(const LoadLevel& level) {
  return level.time > 0 ? fmt::format("t = {:.6g}", level.time) : fmt::format("load {:.6g}", level.factor);
}

}  // namespace

PathStep try_path_step(LoadPathProblem& problem, AnalysisContext& context, const LoadLevel& level, bool is_smallest) {
  PathStep step{level, problem.attempt(level), std::nullopt};
  const SolveResult& solve = step.result.solve;
  step.fault = solve.converged ? problem.examine(step.result, is_smallest) : newton_fault(solve.reason);
  SolverTotals& totals = context.solver_totals();
  totals.iterations += solve.iterations;
  totals.newton_iterations += step.result.iterations;
  context.note_ending(step.result, /*is_linear=*/false);
  return step;
}

PathStep take_load_step(LoadPathProblem& problem, AnalysisContext& context, LoadSteps& steps) {
  for (;;) {
    PathStep step = try_path_step(problem, context, {steps.next()}, !steps.can_cut_back());
    if (!step.fault) {
      problem.accept();
      steps.accept(step.was_easy());
      return step;
    }
    problem.reject();
    ++context.solver_totals().rejected_steps;
    if (!steps.can_cut_back() || (step.is_slow() && steps.is_very_short()))
      throw path_failure(problem, context.input, {steps.reached()}, step);
    steps.cut_back();
    log_cut_back(step);
  }
}

void log_accepted(const PathStep& step, const SolverTotals& totals) {
  log::line("step", fmt::format("{} at {}: {} linear iterations; Newton's residuals {:.1e}", totals.steps,
                                level_in_words(step.level), step.result.solve.iterations,
                                fmt::join(totals.newton_residuals, " ")));
}

void log_cut_back(const PathStep& step) {
  log::end_progress();
  if (step.fault)
    log::line("cut back", fmt::format("at {} {}", level_in_words(step.level), describe_fault(*step.fault)));
}

NoAnswer path_failure(const LoadPathProblem& problem, const Case& input, const LoadLevel& reached,
                      const PathStep& step) {
  const StepFault fault = step.fault.value_or(StepFault::newton_not_converged);
  if (step.level.time > 0 && fault == StepFault::inverted_cells) problem.check_values_at(step.level.time);
  // Just past a limit load there is no equilibrium nearby, so a step may fail in any way.
  const bool is_limit = problem.is_giving_way() && fault != StepFault::buckles && fault != StepFault::flutters;
  StopReason reason = step.result.solve.reason;
  if (is_limit || step.result.solve.converged)
    reason = !is_limit && step.is_slow() ? StopReason::max_iterations : StopReason::unstable;
  return {reason, input, end_of_path(problem, reached, is_limit ? StepFault::limit_load : fault)};
}

}  // namespace lobatto
