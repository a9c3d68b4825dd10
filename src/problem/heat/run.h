#pragma once

#include <memory>
#include <optional>

#include "base/stopwatch.h"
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

  void record_steady(const std::vector<double>& temperature, const std::vector<double>& outflow) const;

  /// Books the time so far to the set-up, and restarts the clock.
  void end_set_up();
  /// Puts how a solve ended into the summary, but for its counts.
  void note(const NewtonResult& result) const;
  /// Throws the Error that names the coefficient behind a NaN or the like.
  [[noreturn]] void explain(const Array<double>& temperature, double time) const;
  /// Gives the job its failure, or throws if the input is to blame.
  void fail(const NewtonResult& result, const Array<double>& last, const Array<double>* out_of_range,
            double time) const;
};

/// Steady, by Newton's method. A linear model with contacts takes it too, for its preconditioner, and needs one step.
void run_nonlinear_heat(HeatRun& run);
void run_transient_heat(HeatRun& run);

}  // namespace lobatto
