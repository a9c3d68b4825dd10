#pragma once

#include <optional>

#include "analysis/context.h"

namespace lobatto {

/// A way to go from one step of a series to the next. Everything is collective, and may throw NoAnswer.
class Stepping {
 public:
  Stepping() = default;
  Stepping(const Stepping&) = delete;
  Stepping& operator=(const Stepping&) = delete;
  virtual ~Stepping() = default;

  /// From the beginning, or from what state() gave in an earlier run. The totals are then that run's.
  virtual void start(std::optional<State> saved) = 0;
  virtual bool is_done() const = 0;
  /// Goes to the next step, and counts it in the totals.
  virtual void advance() = 0;

  // These are of the present step.
  /// Unless it `is_read`, it has only its time.
  virtual Solution solution(bool is_read) = 0;
  virtual State state() = 0;
};

/// Takes the steps and gives each to the observer, until the last, a failure or a signal. The result has the failure,
/// if there is one.
void take_steps(Stepping& stepping, const System& system, State empty_state, AnalysisContext& context);

}  // namespace lobatto
