#pragma once

#include <span>
#include <vector>

#include "estimate/evidence.h"

namespace lobatto {

/// Those of this rank's `cells` that are small, and have a vertex at which the pressure on a wall jumps; sorted. None
/// unless the answer is one of a solid. Collective.
std::vector<Entity> small_cells_at_pressure_rims(std::span<const Entity> cells, const Answer& answer,
                                                 const Evidence& evidence);

}  // namespace lobatto
