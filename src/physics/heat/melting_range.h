#pragma once

#include "physics/heat/model.h"

namespace lobatto {

/// Fits each material's latent heat to the mesh: widens a range that a moving material would pass through between two
/// nodes, with a notice, and chooses where a transient stores the heat. The model must have its reference temperatures.
/// Collective.
void resolve_melting_ranges(const HeatCase& input, HeatModel& model);

}  // namespace lobatto
