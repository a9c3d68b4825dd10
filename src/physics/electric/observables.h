#pragma once

#include "model/fields/observables.h"
#include "physics/electric/model.h"

namespace lobatto {

/// The model must outlive the result.
Observables electric_observables(const ElectricModel& model);

}  // namespace lobatto
