#pragma once

#include "physics/heat/model.h"

namespace lobatto {

/// Throws an Error at `place` if some connected part of the mesh has no fixed temperature, and no convection,
/// radiation, reaction or load that depends on T at any point of quadrature_with(shape, count): its temperature could
/// take any level. Collective.
void check_anchored(const HeatModel& model, int count, const Place& place);

}  // namespace lobatto
