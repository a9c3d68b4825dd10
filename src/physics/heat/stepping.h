// What the time stepper must know about a heat model. The model must outlive the results.
#pragma once

#include "physics/heat/model.h"
#include "solvers/time/time_stepper.h"

namespace lobatto {

/// Collective, and throws on every rank.
std::vector<std::unique_ptr<Forcing>> heat_forcings(const HeatCase& input, const HeatModel& model);

/// The bounds are rises over the datum.
StepBounds step_bounds(const HeatCase& input, const HeatModel& model);

}  // namespace lobatto
