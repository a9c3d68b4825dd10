#pragma once

#include "model/fields/observables.h"
#include "physics/heat/model.h"

namespace lobatto {

/// The temperature, the heat flux -k grad T with its components, the energy and the heat flows. The arguments must
/// outlive the result.
Observables heat_observables(const HeatCase& input, const HeatModel& model);

}  // namespace lobatto
