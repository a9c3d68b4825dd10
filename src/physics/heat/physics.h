#pragma once

#include "model/physics.h"

namespace lobatto {

/// rho c dT/dt - div k grad T + c T = source.
Physics heat_physics();

}  // namespace lobatto
