#pragma once

#include "model/physics.h"

namespace lobatto {

/// Small strains: statics and free vibration.
Physics elasticity_physics();

/// Large deformation, in load steps.
Physics hyperelasticity_physics();

}  // namespace lobatto
