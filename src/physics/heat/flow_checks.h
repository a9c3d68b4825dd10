#pragma once

#include "physics/heat/model.h"

namespace lobatto {

/// Throws an Error if a moving material has a peak in its capacity that the cells would miss, or if a steady flow
/// enters the body fast and nothing says how warm it is. Collective, and throws on every rank.
void check_flow(const HeatCase& input, const HeatModel& model);

}  // namespace lobatto
