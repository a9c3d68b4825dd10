// Why a heat run has no answer. Vectors on the device are rises over the datum. Everything is collective.
#pragma once

#include <string>

#include "model/systems/nonlinear.h"
#include "physics/heat/discrete.h"

namespace lobatto {

/// As NewtonProblem::explain.
NoAnswer explain_heat_failure(const DiscreteHeat& heat, const FailedState& failed, Explanation general);

/// For the last stable steady state that was found as the heat was turned up.
NoAnswer stability_limit(const DiscreteHeat& heat, const FailedState& failed);

/// `instability` is least where a disturbance grows.
NoAnswer unstable_steady_state(const DiscreteHeat& heat, const Array<double>& instability);

/// `subject` says which temperature.
NoAnswer below_absolute_zero(const HeatCase& input, const HeatModel& model, const std::string& subject, double time);

/// Raises what the solver's error has left below absolute zero. Throws NoAnswer if there is more than that.
Solution steady_temperature(const DiscreteHeat& heat, RefinedSolution refined);

}  // namespace lobatto
