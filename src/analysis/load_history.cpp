// The quasistatic and the transient analysis of a body whose loads follow the time.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "analysis/load_failures.h"
#include "analysis/path_step.h"
#include "analysis/stepping.h"
#include "base/log.h"
#include "base/phase.h"

namespace lobatto {
namespace {

class LoadHistory final : public Stepping {
 public:
  LoadHistory(LoadPathProblem& problem, AnalysisContext& context)
      : problem_(&problem),
        context_(&context),
        has_inertia_(context.input.analysis == Analysis::transient),
        planner_(planner_for(context.input.time, problem.forcings())),
        next_step_(planner_.schedule().first_step()) {}

  void start(std::optional<State> saved) override {
    const bool is_fresh = !saved;
    if (saved) {
      time_ = saved->number("time");
      next_step_ = std::min(saved->number("next step"), planner_.schedule().longest_step());
      require_before_end(time_, context_->input.time);
    }
    problem_->prepare(std::move(saved));
    context_->end_set_up();
    if (is_fresh) has_inertia_ ? take_jump(0) : apply_first_loads();
    context_->end_solve();
  }

  bool is_done() const override { return time_ >= planner_.schedule().end; }

  void advance() override {
    const Phase phase("Solve");
    const double row = planner_.next_row(time_);
    PathStep step = take_step(row);
    while (time_ != row && !planner_.schedule().tolerance) {
      show_inner_step(time_);
      step = take_step(row);
    }
    SolverTotals& totals = context_->solver_totals();
    ++totals.steps;
    if (!has_inertia_) return log_accepted(step, totals);
    log::progress(fmt::format("step {}: t = {:.6g} of {:g}", totals.steps, time_, planner_.schedule().end));
    if (!is_done()) return;
    log::end_progress();
    log::line("steps", fmt::format("{} to t = {:g}, and {} rejected; {} Newton iterations", totals.steps, time_,
                                   totals.rejected_steps, totals.newton_iterations));
  }

  Solution solution(bool is_read) override { return solution_at(time_, is_read); }

  State state() override {
    State state = problem_->state();
    state.set_solver_memory(problem_->solver().memory());
    state.numbers["time"] = time_;
    state.numbers["next step"] = next_step_;
    return state;
  }

 private:
  Solution solution_at(double time, bool is_read) {
    Solution solution = is_read ? problem_->solution() : Solution{problem_->nodal_space()};
    solution.time = solution.load_time = time;
    return solution;
  }

  void show_inner_step(double time) {
    if (!context_->observer.reads_inner_steps()) return;
    constexpr double near = 1e-9;
    const bool is_at_break = planner_.next_break(time * (1 - near), time * (1 + near)).has_value();
    context_->observer.see_inner_step(solution_at(time, /*is_read=*/true), is_at_break);
  }

  /// The loads at time 0 grow from nothing, as in a steady analysis.
  void apply_first_loads() {
    for (LoadSteps steps(context_->input.load_steps); !steps.is_done();) take_load_step(*problem_, *context_, steps);
  }

  double end_of_step(double row) const { return planner_.plan(time_, next_step_, row, /*is_divided=*/false).end; }

  void take_jump(double time) {
    const NewtonResult result = problem_->take_jump(time, end_of_step(planner_.next_row(time_)) - time_);
    context_->solver_totals().iterations += result.solve.iterations;
    if (result.solve.converged) return;
    context_->note_ending(result, /*is_linear=*/false);
    throw failure({{1, time}, result, newton_fault(result.solve.reason)});
  }

  NoAnswer failure(const PathStep& step) const { return path_failure(*problem_, context_->input, {1, time_}, step); }

  /// Without inertia, a jump of the loads is a step that cannot be shortened.
  void settle_at(double time) {
    const PathStep step = try_path_step(*problem_, *context_, {1, time}, /*is_smallest=*/false);
    if (!step.fault) return problem_->accept();
    problem_->reject();
    throw NoAnswer(step.result.solve.converged ? StopReason::unstable : step.result.solve.reason, context_->input,
                   {fmt::format("the loads jump at t = {:.6g}, and {}", time_, describe_fault(*step.fault)),
                    "Let them change over a short time instead, so that the step can be cut back."});
  }

  void settle_after_jump() {
    show_inner_step(StepPlanner::just_before(time_));
    settle_at(time_);
  }

  PathStep take_step(double row) {
    if (planner_.jumps_at(time_)) {
      const double after = StepPlanner::just_after(time_);
      has_inertia_ ? take_jump(after) : settle_at(after);
      if (!has_inertia_) show_inner_step(after);
    }
    for (;;) {
      const double end = end_of_step(row), length = end - time_;
      const bool ends_at_jump = planner_.jumps_at(end), is_smallest = length <= shortest_step();
      PathStep step =
          try_path_step(*problem_, *context_, {1, ends_at_jump ? StepPlanner::just_before(end) : end}, is_smallest);
      if (choose_next_step(step, length)) {
        problem_->accept();
        time_ = end;
        if (ends_at_jump && !has_inertia_) settle_after_jump();
        return step;
      }
      problem_->reject();
      ++context_->solver_totals().rejected_steps;
      if (is_smallest) throw step.fault ? failure(step) : too_fast();
      log_cut_back(step);
    }
  }

  /// It finds the time of a failure to about four digits.
  double shortest_step() const {
    const Schedule& schedule = planner_.schedule();
    if (schedule.tolerance) return 1e-10 * std::max(time_, schedule.first_step());
    return std::clamp(0x1p-15 * time_, 0x1p-30 * schedule.first_step(), 0x1p-12 * schedule.first_step());
  }

  /// Returns whether this step may be accepted.
  bool choose_next_step(const PathStep& step, double length) {
    const Schedule& schedule = planner_.schedule();
    if (step.fault) {
      next_step_ = length / 2;
      return false;
    }
    if (!schedule.tolerance) {
      if (step.was_easy()) next_step_ = std::min(2 * next_step_, schedule.longest_step());
      return true;
    }
    const double ratio = problem_->step_error() / *schedule.tolerance;
    const double factor = std::clamp(0.85 / std::cbrt(ratio), 0.1, 4.0);
    // A step of unchanged length reuses the matrix, so small changes are not made.
    if (factor < 0.9 || factor * length > 1.3 * next_step_)
      next_step_ = std::min(factor * length, schedule.longest_step());
    return ratio <= 1;
  }

  NoAnswer too_fast() const {
    return {StopReason::step_size,
            context_->input,
            {fmt::format("at t = {:.6g}, no step is short enough to meet time.tolerance", time_),
             "Raise it, smooth any given displacement that jumps, or give a fixed `step` in its place."}};
  }

  LoadPathProblem* problem_;
  AnalysisContext* context_;
  bool has_inertia_;
  StepPlanner planner_;
  double time_ = 0;
  double next_step_;
};

}  // namespace

void follow_load_history(LoadPathProblem& problem, AnalysisContext& context) {
  LoadHistory history(problem, context);
  take_steps(history, problem, problem.empty_state(), context);
}

}  // namespace lobatto
