#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/log.h"
#include "operators/vector_updates.h"
#include "problem/heat/equations.h"
#include "problem/heat/failures.h"
#include "problem/heat/run.h"
#include "problem/heat/stepping.h"
#include "problem/restart/checkpoints.h"

namespace lobatto {
namespace {

/// Of a checkpoint's numbers and vectors. The first had no such number, no datum, and dT/dt in place of the storage.
constexpr double state_version = 2;

class TransientHeat {
 public:
  TransientHeat(HeatRun& run, StepPlanner planner)
      : run_(run),
        input_(run.job.input),
        checkpoints_(run.job, run.recorder, run.space()),
        saved_(checkpoints_.restore(3)),
        equations_(input_, run.spaces, planner.schedule().typical_shift()),
        stepper_(equations_, equations_.solver(), std::move(planner), step_bounds(input_, run.model),
                 run.rise_of(input_.time.initial.value_or(Expression()))) {}

  void solve() {
    saved_ ? resume() : start();
    saved_.reset();
    run_.end_set_up();
    Summary& summary = run_.job.summary;
    while (record() && !stepper_.is_done()) {
      run_.clock.lap();
      const double compiled = run_.job.backend.compile_seconds();
      const NewtonResult result = stepper_.advance();
      summary.seconds.solve += run_.clock.lap() - (run_.job.backend.compile_seconds() - compiled);
      run_.note(result);
      count();
      if (result.solve.converged) continue;
      log::end_progress();
      run_.recorder.stage_series();
      if (result.solve.reason == StopReason::below_absolute_zero)
        return fail_below_absolute_zero(run_, run_.temperature_of(state().trial()), state().stage_time());
      return fail(run_, result, state().solution(), state().out_of_range(), state().stage_time());
    }
    if (!summary.converged || !input_.output.matrix) return;
    stage_present();
    equations_.residual(state().solution(), state().trial());
    run_.recorder.record_matrix(equations_.jacobian());
  }

 private:
  /// Calls visit(name, number) for all that the next steps depend on, besides vectors.
  template <class Visit>
  static void for_each_number(TimeStepper::Position& position, LinearSolver::Memory& memory, Instant& frozen,
                              const Visit& visit) {
    visit("time", position.time);
    visit("shift", position.shift);
    visit("next step", position.next_step);
    visit("level", position.level);
    visit("swing", position.swing);
    visit("peak swing", position.peak_swing);
    visit("inner steps", position.inner_steps);
    visit("fresh pace", memory.fresh_pace);
    visit("wasted", memory.wasted);
    visit("is old", memory.is_old);
    visit("indefinite", memory.indefinite);
    visit("careful", memory.careful);
    visit("frozen time", frozen.time);
    visit("frozen shift", frozen.shift);
  }

  ImplicitStep& state() { return stepper_.state(); }
  void stage_present() { state().stage_present(stepper_.data_time(), stepper_.position().shift); }

  void start() {
    const Array<double>& x = state().solution();
    const double shift = stepper_.position().shift;
    stage_present();
    if (!equations_.prepare({0, shift}, x, x)) explain(run_, x, 0);
    if (run_.needs_outflow())
      state().find_first_storage(shift, [&](Array<double>& r) {
        equations_.refinement().find_residual({{0, shift}, &x, &state().storage()}, r);
      });
    count();
  }

  void resume() {
    TimeStepper::Position& position = stepper_.position();
    LinearSolver::Memory memory;
    Instant frozen;
    // The first version lacks these.
    saved_->numbers.insert({{"version", 1}, {"datum", 0}, {"peak swing", 0}, {"peak flows", 0}, {"inner steps", 0}});
    if (saved_->number("version") > state_version)
      throw input_error({(run_.job.folder->path() / "checkpoint").string()}, "the checkpoint is of a later lobatto",
                        "Go on with that one.");
    for_each_number(position, memory, frozen,
                    [&]<class T>(const char* name, T& number) { number = static_cast<T>(saved_->number(name)); });
    frozen.capacity_time = frozen.time;
    peak_flows_ = saved_->number("peak flows");
    if (position.time > input_.time.end)
      throw input_error(input_.time.place,
                        fmt::format("the checkpoint is at t = {:g}, which is after time.end", position.time),
                        "Give a later end, or start afresh with --overwrite in place of --restart.");
    const auto& counts = run_.job.summary.solver;
    position.rows = counts.steps;
    position.rejected_steps = counts.rejected_steps;
    state().work() = {counts.iterations, counts.newton_iterations};

    std::vector<double>& rise = saved_->vectors[0];
    const std::vector<double>& storage = saved_->vectors[1];
    std::vector<double>& frozen_rise = saved_->vectors[2];
    const double change = saved_->number("datum") - run_.model.datum;
    position.level += change;
    for (double& value : rise) value += change;
    for (double& value : frozen_rise) value += change;
    Device& device = equations_.dofs().device();
    state().solution().upload(rise);
    if (saved_->number("version") == 1) {
      state().take_rate(stepper_.data_time(), position.shift, Array<double>(device, storage));
    } else {
      state().storage().upload(storage);
      rescale(state().storage(), equations_.scale());
    }
    stage_present();
    if (!equations_.prepare(frozen, Array<double>(device, frozen_rise), state().solution(), &memory))
      explain(run_, state().solution(), position.time);
    run_.job.summary.converged = true;
  }

  SavedState saved_state() {
    SavedState saved{
        {{"version", state_version}, {"datum", run_.model.datum}, {"peak flows", peak_flows_}},
        {state().solution().download(), state().storage().download(), equations_.frozen_temperature().download()}};
    for (double& value : saved.vectors[1]) value /= equations_.scale();
    LinearSolver::Memory memory = equations_.solver().memory();
    Instant frozen = equations_.frozen_instant();
    for_each_number(stepper_.position(), memory, frozen,
                    [&](const char* name, double number) { saved.numbers[name] = number; });
    return saved;
  }

  void count() {
    auto& solver = run_.job.summary.solver;
    solver.steps = stepper_.position().rows;
    solver.rejected_steps = stepper_.position().rejected_steps;
    solver.iterations = state().work().iterations;
    solver.newton_iterations = state().work().newton_iterations;
  }

  void log_steps() {
    const TimeStepper::Position& position = stepper_.position();
    const int newton_iterations = state().work().newton_iterations;
    log::end_progress();
    log::info(fmt::format(
        "steps    {} to t = {:g}{}{}{}", position.rows, position.time,
        position.inner_steps > 0 ? fmt::format(", with {} more between the rows", position.inner_steps) : "",
        position.rejected_steps > 0 ? fmt::format(", and {} rejected", position.rejected_steps) : "",
        newton_iterations > 0 ? fmt::format("; {} Newton iterations", newton_iterations) : ""));
  }

  /// The present row, with the digits of its heat flows.
  RefinedHeat refined_row() {
    const TimeStepper::Position& position = stepper_.position();
    const bool is_first = position.rows == 0;
    RefinedHeat row;
    if (!is_first || run_.needs_outflow()) {
      stage_present();
      // As a body comes to rest, its flows need not keep their digits for ever.
      row = equations_.refinement().refine_row({{stepper_.data_time(), position.shift},
                                                &state().solution(),
                                                &state().storage(),
                                                1e-3 * peak_flows_ * equations_.scale()});
    }
    if (is_first) {
      row.rise = equations_.dofs().zeros<double>();
      row.rise.copy_from(state().solution());
      row.remainder.clear();
    } else {
      peak_flows_ = std::max(peak_flows_, row.flows / equations_.scale());
    }
    return row;
  }

  /// False if a signal has stopped the run, or the row has no right value.
  bool record() {
    const TimeStepper::Position& position = stepper_.position();
    const bool is_last = stepper_.is_done();
    log::progress(fmt::format("step {}: t = {:.6g} of {:g}", position.rows, position.time, input_.time.end));
    if (is_last) log_steps();
    RefinedHeat row;
    const bool is_read = run_.recorder.reads_step(position.rows, is_last);
    if (is_read) row = refined_row();
    if (!row.corrections.converged) {
      run_.recorder.stage_series();
      fail(run_, {row.corrections, 0, {}}, state().solution(), nullptr, position.time);
      return false;
    }
    Temperatures temperatures = is_read ? row.temperatures(run_.model.datum) : Temperatures();
    if (const std::optional<double>& zero = run_.model.absolute_zero)
      for (double& value : temperatures.values) value = std::max(value, *zero);
    run_.state.emplace(HeatState{temperatures.on(run_.space(), stepper_.data_time()), run_.level().fixed, row.outflow});
    return checkpoints_.record_step(position.rows, temperatures.on(run_.space(), position.time), is_last,
                                    [this] { return saved_state(); });
  }

  HeatRun& run_;
  const Case& input_;
  Checkpoints checkpoints_;
  std::optional<SavedState> saved_;
  HeatEquations equations_;
  TimeStepper stepper_;
  double peak_flows_ = 0;  ///< the largest 2-norm of the nodal flows in a row so far
};

}  // namespace

void run_transient_heat(HeatRun& run) { TransientHeat(run, step_planner(run.job.input, run.model)).solve(); }

}  // namespace lobatto
