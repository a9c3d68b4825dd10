// The steady analysis of a body that follows a path of equilibria as its loads grow.
#include "solvers/load_steps.h"

#include <optional>
#include <utility>

#include "analysis/load_failures.h"
#include "analysis/path_step.h"
#include "analysis/stepping.h"
#include "base/phase.h"

namespace lobatto {
namespace {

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
    const PathStep step = take_load_step(*problem_, *context_, steps_);
    ++context_->solver_totals().steps;
    log_accepted(step, context_->solver_totals());
  }

  Solution solution(bool is_read) override {
    Solution solution = is_read ? problem_->solution() : Solution{problem_->nodal_space()};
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
  LoadPathProblem* problem_;
  AnalysisContext* context_;
  LoadSteps steps_;
};

}  // namespace

void analyse(LoadPathProblem& problem, AnalysisContext& context) {
  if (context.input.study.has_time) {
    follow_load_history(problem, context);
  } else {
    LoadStepping steps(problem, context);
    take_steps(steps, problem, problem.empty_state(), context);
  }
  context.note_preconditioner(problem.solver().preconditioner_used());
  const std::optional<Error>& failure = context.result.failure;
  if (!context.input.output.matrix || (failure && failure->status() == ExitStatus::interrupted)) return;
  problem.linearize_at_equilibrium();
  context.keep_matrix(problem.solver().form(), problem);
}

}  // namespace lobatto
