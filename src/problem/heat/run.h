#pragma once

#include <memory>
#include <optional>

#include "base/stopwatch.h"
#include "problem/heat/refinement.h"
#include "problem/heat/reports.h"
#include "problem/heat/spaces.h"
#include "problem/results/recorder.h"
#include "solvers/newton.h"

namespace lobatto {

/// What the steady and transient analyses of heat share. Everything is collective.
struct HeatRun {
  Job& job;
  const HeatModel& model;
  std::shared_ptr<HeatSpaces> spaces;
  Recorder& recorder;
  std::optional<HeatState>& state;  ///< which the recorder's heat flows read
  Stopwatch clock;
  double compiled_before = 0;

  const HeatSpaces::Level& level() const { return spaces->at(job.input.degree.value); }
  const Space& space() const { return level().split->space; }
  bool needs_outflow() const;

  /// These go between the rise over the datum, on the device, and the temperature. The expression is taken at t = 0.
  Array<double> rise_of(const Expression& temperature) const;
  std::vector<double> temperature_of(const Array<double>& rise) const;

  /// Fails the job instead if the solution is below absolute zero.
  void record_steady(const RefinedHeat& solution) const;

  /// Books the time so far to the set-up, and restarts the clock.
  void end_set_up();
  /// Puts how a solve ended into the summary, but for its counts.
  void note(const NewtonResult& result) const;
};

/// Steady, by Newton's method. A linear model with contacts takes it too, for its preconditioner, and needs one step.
void run_nonlinear_heat(HeatRun& run);
void run_transient_heat(HeatRun& run);

}  // namespace lobatto
