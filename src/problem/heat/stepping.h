// What the time steps must know of a heat model. The model must outlive the results.
#pragma once

#include "problem/heat/model.h"
#include "solvers/time/time_stepper.h"

namespace lobatto {

/// Collective; so are its errors.
StepPlanner step_planner(const Case& input, const HeatModel& model);

/// In rises over the datum.
StepBounds step_bounds(const Case& input, const HeatModel& model);

}  // namespace lobatto
