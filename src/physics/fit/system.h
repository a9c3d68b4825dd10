#pragma once

#include <memory>

#include "model/systems/linear.h"
#include "physics/fit/measurements.h"

namespace lobatto {

/// The case and the data must outlive the result. Collective.
std::unique_ptr<FitProblem> make_normal_equations(const Case& input, const Measurements& data, Backend& backend);

}  // namespace lobatto
