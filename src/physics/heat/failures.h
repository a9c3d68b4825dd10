// Explains why a heat run has no answer. Vectors on the device are rises over the datum. All functions are collective.
#pragma once

#include <string>

#include "model/systems/nonlinear.h"
#include "physics/heat/discrete.h"

namespace lobatto {

/// Implements NewtonProblem::explain.
NoAnswer explain_heat_failure(const DiscreteHeat& heat, const FailedState& failed, Explanation general);

/// `failed` has the last stable steady state that was found as the heat input was raised.
NoAnswer stability_limit(const DiscreteHeat& heat, const FailedState& failed);

/// `instability` has its minimum where a disturbance grows.
NoAnswer unstable_steady_state(const DiscreteHeat& heat, const Array<double>& instability);

/// `subject` names the temperature that is too low.
NoAnswer below_absolute_zero(const HeatCase& input, const HeatModel& model, const std::string& subject, double time);

/// The solution on the host. Values below absolute zero by no more than the solver's error are raised to it. Any lower
/// value throws NoAnswer.
Solution steady_temperature(const DiscreteHeat& heat, RefinedSolution refined);

}  // namespace lobatto
