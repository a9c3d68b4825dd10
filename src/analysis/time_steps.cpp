// The transient analysis.
#include <fmt/core.h>

#include <optional>
#include <utility>

#include "analysis/failures.h"
#include "analysis/inner_steps.h"
#include "analysis/stepping.h"
#include "base/log.h"

namespace lobatto {
namespace {

/// Calls visit(name, number) for each number of a position that is not in the totals.
template <class Visit>
void for_each_number(TimeStepper::Position& position, const Visit& visit) {
  visit("time", position.time);
  visit("shift", position.shift);
  visit("next step", position.next_step);
  visit("level", position.level);
  visit("swing", position.amplitude);
  visit("peak swing", position.peak_amplitude);
  visit("inner steps", position.inner_steps);
}

class TimeSteps final : public Stepping {
 public:
  TimeSteps(TransientProblem& problem, AnalysisContext& context)
      : problem_(&problem),
        context_(&context),
        input_(&context.input),
        stepper_(problem.equations(), problem.solver(), planner_for(input_->time, problem.forcings()), problem.bounds(),
                 problem.initial_values()) {
    if (context.observer.reads_inner_steps() && !input_->time.tolerance)
      inner_steps_.emplace(planner_for(input_->time, problem.forcings()));
  }

  void start(std::optional<State> saved) override {
    if (saved) restore_position(*saved);
    if (!(saved ? problem_->resume(stepper_, std::move(*saved)) : problem_->start(stepper_)))
      throw bad_start(*input_, *problem_, step().solution(), stepper_.position().time);
    count();
  }

  bool is_done() const override { return stepper_.is_done(); }

  void advance() override {
    const int rows = stepper_.position().rows;
    if (inner_steps_) inner_steps_->start_row(stepper_.position().time);
    for (take_step(); stepper_.position().rows == rows; take_step()) show_inner_step();
  }

  Solution solution(bool is_read) override {
    const double time = stepper_.position().time;
    log::progress(fmt::format("step {}: t = {:.6g} of {:g}", stepper_.position().rows, time, input_->time.end));
    if (is_done()) log_steps();
    return present(is_read);
  }

  State state() override {
    State state = problem_->state(stepper_);
    for_each_number(stepper_.position(), [&](const char* name, double number) { state.numbers[name] = number; });
    state.set_solver_memory(problem_->solver().memory());
    return state;
  }

  /// Makes the solver's form the Jacobian of the present step.
  void linearize() {
    step().stage_present(stepper_.data_time(), stepper_.position().shift);
    problem_->equations().residual(step().solution(), step().trial());
  }

 private:
  ImplicitStep& step() { return stepper_.state(); }

  /// To the next row, or a part of the way there.
  void take_step() {
    const NewtonResult result = stepper_.advance();
    context_->note_ending(result, problem_->is_linear());
    count();
    if (result.solve.converged) return;
    const StopReason reason = result.solve.reason;
    const Array<double>& x = reason == StopReason::below_absolute_zero ? step().trial() : step().solution();
    throw newton_failure(*input_, *problem_, {reason, x, step().out_of_range(), step().stage_time()},
                         result.iterations);
  }

  void show_inner_step() {
    if (!inner_steps_) return;
    if (const InnerSteps::Kind kind = inner_steps_->kind_of(stepper_.position().time);
        kind != InnerSteps::Kind::passed_over)
      context_->observer.see_inner_step(present(/*is_read=*/true), kind == InnerSteps::Kind::at_break);
  }

  Solution present(bool is_read) {
    const double time = stepper_.position().time;
    Solution solution{problem_->dofs().shared_space()};
    if (is_read) {
      RefinedSolution refined = problem_->refine(stepper_);
      if (!refined.corrections.converged)
        throw newton_failure(*input_, *problem_,
                             {.reason = refined.corrections.reason, .x = step().solution(), .time = time});
      solution = problem_->solution(std::move(refined));
    }
    solution.time = time;
    solution.load_time = stepper_.data_time();
    return solution;
  }

  void restore_position(State& saved) {
    saved.numbers.insert({{"peak swing", 0}, {"inner steps", 0}});  // release 0.1.0 did not store these
    TimeStepper::Position& position = stepper_.position();
    for_each_number(position,
                    [&]<class T>(const char* name, T& number) { number = static_cast<T>(saved.number(name)); });
    require_before_end(position.time, input_->time);
    const SolverTotals& totals = context_->solver_totals();
    position.rows = totals.steps;
    position.rejected_steps = totals.rejected_steps;
    step().work() = {totals.iterations, totals.newton_iterations};
  }

  void count() {
    SolverTotals& totals = context_->solver_totals();
    totals.steps = stepper_.position().rows;
    totals.rejected_steps = stepper_.position().rejected_steps;
    totals.iterations = step().work().iterations;
    totals.newton_iterations = step().work().newton_iterations;
  }

  void log_steps() {
    const TimeStepper::Position& position = stepper_.position();
    const int newton_iterations = step().work().newton_iterations;
    log::end_progress();
    log::line("steps",
              fmt::format(
                  "{} to t = {:g}{}{}{}", position.rows, position.time,
                  position.inner_steps > 0 ? fmt::format(", with {} more between the rows", position.inner_steps) : "",
                  position.rejected_steps > 0 ? fmt::format(", and {} rejected", position.rejected_steps) : "",
                  newton_iterations > 0 ? fmt::format("; {} Newton iterations", newton_iterations) : ""));
  }

  TransientProblem* problem_;
  AnalysisContext* context_;
  const Case* input_;
  TimeStepper stepper_;
  std::optional<InnerSteps> inner_steps_;  ///< if the observer reads them
};

}  // namespace

void analyse(TransientProblem& problem, AnalysisContext& context) {
  TimeSteps steps(problem, context);
  take_steps(steps, problem, problem.empty_state(), context);
  context.note_preconditioner(problem.solver().preconditioner_used());
  if (context.result.failure || !context.input.output.matrix) return;
  steps.linearize();
  context.keep_matrix(problem.solver().form(), problem);
}

}  // namespace lobatto
