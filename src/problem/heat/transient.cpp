#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/log.h"
#include "problem/heat/equations.h"
#include "problem/heat/run.h"
#include "problem/restart/checkpoints.h"

namespace lobatto {
namespace {

/// The middle half of each stretch where a table in T stands well above both its ends, as latent heat makes it.
std::vector<std::array<double, 2>> peaks_of(const Expression& capacity) {
  const std::vector<kernels::Instruction>& code = capacity.code();
  if (!capacity.depends_on(kernels::variable_temperature) || code[1].operation != kernels::Operation::table) return {};
  const int rows = code[1].argument;
  const auto entry = [&](int row, int column) { return code[2 + 2 * row + column].number; };
  const double level = 1.25 * std::max(entry(0, 1), entry(rows - 1, 1));
  std::vector<std::array<double, 2>> peaks;
  double rise = 0;
  for (int row = 1; row < rows; ++row) {
    const double from = entry(row - 1, 1), to = entry(row, 1);
    if ((from > level) == (to > level)) continue;
    const double crossing = std::lerp(entry(row - 1, 0), entry(row, 0), (level - from) / (to - from));
    if (from > level) peaks.push_back({std::lerp(rise, crossing, 0.25), std::lerp(rise, crossing, 0.75)});
    rise = crossing;
  }
  return peaks;
}

StepSettings step_settings(const TimeSettings& time, const HeatModel& model) {
  if (time.step && !time.tolerance && time.end / *time.step > 1e9)
    throw input_error(time.place,
                      fmt::format("time.step would take {:.2g} steps to reach time.end", time.end / *time.step),
                      "Use a longer step, or let time.tolerance choose the steps.");
  StepSettings settings{time.end,        time.step, time.tolerance, time.max_step, time.stops, !model.is_nonlinear(),
                        model.may_jump()};
  for (const HeatMaterial& material : model.materials)
    for (const auto& peak : peaks_of(material.specific_heat)) settings.peaks.push_back(peak);
  return settings;
}

class TransientHeat {
 public:
  TransientHeat(HeatRun& run, const StepSettings& settings)
      : run_(run),
        input_(run.job.input),
        checkpoints_(run.job, run.recorder, run.space()),
        saved_(checkpoints_.restore(3)),
        equations_(input_, run.spaces, settings.typical_shift()),
        stepper_(equations_, equations_.solver(), settings, nodal_values_of(input_.time.initial, equations_.dofs())) {}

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
      return run_.fail(result, stepper_.solution(), stepper_.out_of_range(), stepper_.failed_time());
    }
    if (!summary.converged || !input_.output.matrix) return;
    stepper_.stage_present();
    equations_.outflow(stepper_.solution());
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
    visit("fresh pace", memory.fresh_pace);
    visit("wasted", memory.wasted);
    visit("is old", memory.is_old);
    visit("indefinite", memory.indefinite);
    visit("careful", memory.careful);
    visit("frozen time", frozen.time);
    visit("frozen shift", frozen.shift);
  }

  void start() {
    const Array<double>& x = stepper_.solution();
    stepper_.stage_present();
    if (!equations_.prepare({0, stepper_.position().shift}, x, x)) run_.explain(x, 0);
    if (run_.needs_outflow()) stepper_.find_first_rate();
    count();
  }

  void resume() {
    TimeStepper::Position& position = stepper_.position();
    LinearSolver::Memory memory;
    Instant frozen;
    for_each_number(position, memory, frozen,
                    [&]<class T>(const char* name, T& number) { number = static_cast<T>(saved_->number(name)); });
    if (position.time > input_.time.end)
      throw input_error(input_.time.place,
                        fmt::format("the checkpoint is at t = {:g}, which is after time.end", position.time),
                        "Give a later end, or start afresh with --overwrite in place of --restart.");
    const auto& counts = run_.job.summary.solver;
    position.steps = counts.steps;
    position.rejected_steps = counts.rejected_steps;
    position.iterations = counts.iterations;
    position.newton_iterations = counts.newton_iterations;
    stepper_.solution().upload(saved_->vectors[0]);
    stepper_.rate().upload(saved_->vectors[1]);
    stepper_.stage_present();
    const Array<double> frozen_temperature(equations_.dofs().device(), saved_->vectors[2]);
    if (!equations_.prepare(frozen, frozen_temperature, stepper_.solution(), &memory))
      run_.explain(stepper_.solution(), position.time);
    run_.job.summary.converged = true;
  }

  SavedState state() {
    SavedState saved{
        {}, {stepper_.solution().download(), stepper_.rate().download(), equations_.frozen_temperature().download()}};
    LinearSolver::Memory memory = equations_.solver().memory();
    Instant frozen = equations_.frozen_instant();
    for_each_number(stepper_.position(), memory, frozen,
                    [&](const char* name, double number) { saved.numbers[name] = number; });
    return saved;
  }

  void count() {
    const TimeStepper::Position& position = stepper_.position();
    auto& solver = run_.job.summary.solver;
    solver.steps = position.steps;
    solver.rejected_steps = position.rejected_steps;
    solver.iterations = position.iterations;
    solver.newton_iterations = position.newton_iterations;
  }

  /// False if a signal has stopped the run.
  bool record() {
    const TimeStepper::Position& position = stepper_.position();
    const bool is_last = stepper_.is_done();
    log::progress(fmt::format("step {}: t = {:.6g} of {:g}", position.steps, position.time, input_.time.end));
    if (is_last) {
      log::end_progress();
      log::info(fmt::format(
          "steps    {} to t = {:g}{}{}", position.steps, position.time,
          position.rejected_steps > 0 ? fmt::format(", and {} rejected", position.rejected_steps) : "",
          position.newton_iterations > 0 ? fmt::format("; {} Newton iterations", position.newton_iterations) : ""));
    }
    std::vector<double> temperature, outflow;
    if (is_last || !input_.reports.empty() || position.steps % input_.output.every == 0)
      temperature = stepper_.solution().download();
    if (run_.needs_outflow()) {
      stepper_.stage_present();
      outflow = equations_.outflow(stepper_.solution());
    }
    run_.state.emplace(HeatState{run_.space(), run_.level().fixed, temperature, outflow, stepper_.data_time()});
    return checkpoints_.record_step(position.steps, {&run_.space(), temperature, 1, position.time}, is_last,
                                    [this] { return state(); });
  }

  HeatRun& run_;
  const Case& input_;
  Checkpoints checkpoints_;
  std::optional<SavedState> saved_;
  HeatEquations equations_;
  TimeStepper stepper_;
};

}  // namespace

void run_transient_heat(HeatRun& run) { TransientHeat(run, step_settings(run.job.input.time, run.model)).solve(); }

}  // namespace lobatto
