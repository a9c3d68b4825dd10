#pragma once

#include <memory>

#include "model/needs.h"
#include "physics/solid/discrete.h"
#include "physics/solid/path/internal_forces.h"

namespace lobatto {

/// The forces of the materials that have a yield stress. The arguments must outlive the result. Collective.
std::unique_ptr<InternalForces> make_plastic_body(const SolidModel& model, const DiscreteSolid& solid);

/// Changes the needs of a linear solid into those of one that yields everywhere.
void add_plastic_needs(const SolidModel& model, MemoryNeeds& memory);

}  // namespace lobatto
