#pragma once

#include <memory>

#include "physics/solid/discrete.h"
#include "physics/solid/hyper/materials.h"
#include "physics/solid/path/internal_forces.h"

namespace lobatto {

/// The stress in a hyperelastic body, with the pressures and the centrifugal force, which follow its deformation. The
/// arguments must outlive the result. Collective.
std::unique_ptr<InternalForces> make_hyperelastic_body(const HyperelasticModel& model, const DiscreteSolid& solid);

}  // namespace lobatto
