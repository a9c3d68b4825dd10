#pragma once

#include "physics/heat/model.h"

namespace lobatto {

/// Throws an Error at `place` if the temperature of some connected part of the mesh is determined only up to a
/// constant. Such a part has no fixed temperature, and no convection, radiation, reaction, conductance or load that
/// depends on T at any point of quadrature_with(shape, count). Collective.
void check_anchored(const HeatModel& model, int count, const Place& place);

}  // namespace lobatto
