#pragma once

#include <optional>

#include "analysis/context.h"

namespace lobatto {

/// Advances a series of time or load steps. All methods are collective, and may throw NoAnswer.
class Stepping {
 public:
  Stepping() = default;
  Stepping(const Stepping&) = delete;
  Stepping& operator=(const Stepping&) = delete;
  virtual ~Stepping() = default;

  /// Starts from the beginning, or from what state() gave in an earlier run. The totals are then that run's.
  virtual void start(std::optional<State> saved) = 0;
  virtual bool is_done() const = 0;
  /// Goes to the next step, and counts it in the totals.
  virtual void advance() = 0;

  // solution() and state() refer to the current step. Unless `is_read`, the solution need have only its time.
  virtual Solution solution(bool is_read) = 0;
  virtual State state() = 0;
};

/// Throws an Error if the steps would be too many.
StepPlanner planner_for(const TimeSettings& time, std::vector<std::unique_ptr<Forcing>> forcings);

/// Throws an Error if the time of a checkpoint is after the end.
void require_before_end(double saved, const TimeSettings& time);

/// Takes steps and gives each to the observer, until the last step, a failure or a signal. Any failure goes into the
/// result.
void take_steps(Stepping& stepping, const System& system, State empty_state, AnalysisContext& context);

}  // namespace lobatto
