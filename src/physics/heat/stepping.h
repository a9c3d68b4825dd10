// What the time steps must know of a heat model. The model must outlive the results.
#pragma once

#include "physics/heat/model.h"
#include "solvers/time/time_stepper.h"

namespace lobatto {

/// Collective; so are its errors.
std::vector<std::unique_ptr<Forcing>> heat_forcings(const HeatCase& input, const HeatModel& model);

/// In rises over the datum.
StepBounds step_bounds(const HeatCase& input, const HeatModel& model);

}  // namespace lobatto
