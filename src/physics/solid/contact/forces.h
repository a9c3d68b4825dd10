#pragma once

#include <memory>

#include "model/needs.h"
#include "physics/solid/discrete.h"
#include "physics/solid/path/internal_forces.h"

namespace lobatto {

/// Appends the forces of the case's contacts, if it has any that are not tied. They must be the last of the terms. The
/// arguments must outlive them. Collective.
void add_contact_forces(const SolidCase& input, const SolidModel& model, const DiscreteSolid& solid,
                        InternalForcesList& terms);

/// Their share of a dry run's estimate. What grows only with the number of contact points is left out.
void add_contact_needs(const Case& input, MemoryNeeds& memory);

}  // namespace lobatto
