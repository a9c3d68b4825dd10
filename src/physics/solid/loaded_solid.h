#pragma once

#include <memory>

#include "model/fields/solution.h"
#include "model/systems/loaded_state.h"
#include "physics/solid/discrete.h"

namespace lobatto {

/// The state of a linear elastic solid with this static solution. The model and the solid must outlive it. Collective.
std::unique_ptr<LoadedState> make_loaded_solid(const SolidModel& model, const DiscreteSolid& solid, Solution state);

/// The model with no loads, given displacements or thermal strains, as the fields and reports of a mode see it.
SolidModel without_loads(SolidModel model);

}  // namespace lobatto
