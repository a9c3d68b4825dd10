#pragma once

#include <memory>

#include "model/systems/linear.h"
#include "physics/electric/model.h"

namespace lobatto {

/// Its solution has the model's matrices among its solved reports. The model must outlive it. Collective.
std::unique_ptr<LinearProblem> make_electric_problem(const ElectricModel& model, Backend& backend);

}  // namespace lobatto
