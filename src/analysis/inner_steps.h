#pragma once

#include <utility>

#include "solvers/time/step_planner.h"

namespace lobatto {

/// Chooses the parts of a divided step of heat flow at which an extreme may lie that no row shows: those of a row in
/// which a load switches, or changes faster than the row resolves. Everything is collective.
class InnerSteps {
 public:
  explicit InnerSteps(StepPlanner planner) : planner_(std::move(planner)) {}

  enum class Kind { passed_over, smooth, at_break };

  void start_row(double time);
  /// For each of the row's inner steps in turn, by the time at its end.
  Kind kind_of(double time);

 private:
  /// Of the time from a row or a break to the next of either.
  void start_span(double time);

  StepPlanner planner_;
  double row_start_ = 0;
  bool is_row_known_ = false;  ///< most rows have no inner steps, and need not be looked at
  bool is_eventful_ = false;
  double row_ = 0;
  double span_end_ = 0;
  double settled_ = 0;  ///< from this time on, the steps of the span count
};

}  // namespace lobatto
