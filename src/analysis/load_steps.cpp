// The steady analysis of a body that follows a path of equilibria as its loads grow.
#include "solvers/load_steps.h"

#include <fmt/ranges.h>

#include <optional>
#include <string>
#include <utility>

#include "analysis/load_failures.h"
#include "analysis/stepping.h"
#include "base/log.h"
#include "base/phase.h"

namespace lobatto {
namespace {

/// A step that took no more Newton iterations than this may be followed by a longer one.
constexpr int easy_iterations = 7;

class LoadStepping final : public Stepping {
 public:
  LoadStepping(LoadPathProblem& problem, AnalysisContext& context)
      : problem_(&problem), context_(&context), steps_(context.input.load_steps) {}

  void start(std::optional<State> saved) override {
    if (saved) steps_.position() = {saved->number("reached"), saved->number("stride")};
    // Release 0.1.0 continued through unstable states, so its checkpoints must be tested.
    const bool may_be_unstable = saved && !saved->numbers.contains("is stable");
    problem_->prepare(std::move(saved));
    if (may_be_unstable && !problem_->is_stable()) throw unstable_checkpoint(context_->input, steps_.reached());
  }

  bool is_done() const override { return steps_.is_done(); }

  void advance() override {
    const Phase phase("Solve");
    while (!try_step()) continue;
  }

  Solution solution(bool /*is_read*/) override {
    Solution solution = problem_->solution();
    solution.time = solution.load_time = steps_.reached();
    return solution;
  }

  State state() override {
    State state = problem_->state();
    state.set_solver_memory(problem_->solver().memory());
    state.numbers["reached"] = steps_.position().reached;
    state.numbers["stride"] = steps_.position().stride;
    state.numbers["is stable"] = 1;
    return state;
  }

 private:
  /// False if the step has been cut back.
  bool try_step() {
    const double load_factor = steps_.next();
    const NewtonResult result = problem_->attempt({load_factor});
    const std::optional<StepFault> fault =
        result.solve.converged ? problem_->examine(result, !steps_.can_cut_back()) : newton_fault(result.solve.reason);
    SolverTotals& totals = context_->solver_totals();
    totals.iterations += result.solve.iterations;
    totals.newton_iterations += result.iterations;
    context_->note_ending(result, /*is_linear=*/false);
    if (fault) {
      problem_->reject();
      ++totals.rejected_steps;
      cut_back(load_factor, *fault, result.solve);
      return false;
    }

    problem_->accept();
    steps_.accept(result.iterations <= easy_iterations);
    ++totals.steps;
    log::line("step", fmt::format("{} at load {:.6g}: {} linear iterations; Newton's residuals {:.1e}", totals.steps,
                                  load_factor, result.solve.iterations, fmt::join(totals.newton_residuals, " ")));
    return true;
  }

  /// Throws NoAnswer if no shorter step would help.
  void cut_back(double load_factor, StepFault fault, const SolveResult& solve) {
    const bool is_slow = fault == StepFault::out_of_iterations || fault == StepFault::undecided;
    if (steps_.can_cut_back() && !(is_slow && steps_.is_very_short())) {
      steps_.cut_back();
      return log::line("cut back", fmt::format("at load {:.6g} {}", load_factor, describe_fault(fault)));
    }
    // Just past a limit load there is no equilibrium nearby, so a step may fail in any way.
    const bool is_limit = problem_->is_giving_way() && fault != StepFault::buckles && fault != StepFault::flutters;
    StopReason reason = solve.reason;
    if (is_limit || solve.converged) reason = !is_limit && is_slow ? StopReason::max_iterations : StopReason::unstable;
    throw NoAnswer(reason, context_->input,
                   end_of_path(*problem_, steps_.reached(), is_limit ? StepFault::limit_load : fault));
  }

  LoadPathProblem* problem_;
  AnalysisContext* context_;
  LoadSteps steps_;
};

}  // namespace

void analyse(LoadPathProblem& problem, AnalysisContext& context) {
  LoadStepping steps(problem, context);
  take_steps(steps, problem, problem.empty_state(), context);
  context.note_preconditioner(problem.solver().preconditioner_used());
  const std::optional<Error>& failure = context.result.failure;
  if (!context.input.output.matrix || (failure && failure->status() == ExitStatus::interrupted)) return;
  problem.linearize_at_equilibrium();
  context.keep_matrix(problem.solver().form(), problem);
}

}  // namespace lobatto
