#pragma once

#include "model/physics.h"

namespace lobatto {

/// Steady current: -div sigma grad V = 0.
Physics electric_physics();

/// -div eps grad V = rho.
Physics electrostatic_physics();

}  // namespace lobatto
