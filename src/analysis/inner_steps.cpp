#include "analysis/inner_steps.h"

#include <cmath>
#include <utility>

namespace lobatto {

void InnerSteps::start_row(double time) {
  row_start_ = time;
  is_row_known_ = false;
}

void InnerSteps::start_span(double time) {
  span_end_ = planner_.next_break(time, row_).value_or(row_);
  const double end_of_whole_step = planner_.plan(time, span_end_ - time, row_, /*is_divided=*/false).end;
  is_eventful_ = is_eventful_ || end_of_whole_step != row_;
  // Just after a jump, the layer at the wall is thinner than any cell, and the values swing around it.
  const bool only_relaxes = (time == 0 || planner_.jumps_at(time)) && end_of_whole_step == span_end_;
  settled_ = only_relaxes ? std::lerp(time, span_end_, 0.2) : time;
}

InnerSteps::Kind InnerSteps::kind_of(double time) {
  if (!std::exchange(is_row_known_, true)) {
    row_ = planner_.next_row(row_start_);
    is_eventful_ = false;
    start_span(row_start_);
  }
  if (span_end_ == row_ || StepPlanner::just_after(time) < span_end_)
    return is_eventful_ && time >= settled_ ? Kind::smooth : Kind::passed_over;
  start_span(time);
  return Kind::at_break;
}

}  // namespace lobatto
