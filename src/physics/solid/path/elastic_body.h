#pragma once

#include <memory>

#include "physics/solid/discrete.h"
#include "physics/solid/path/internal_forces.h"

namespace lobatto {

/// Linear elasticity in all cells, with its thermal strain. `solid` must outlive the result. Collective.
std::unique_ptr<InternalForces> make_elastic_body(const DiscreteSolid& solid);

}  // namespace lobatto
