#pragma once

#include "model/physics.h"

namespace lobatto {

/// Both kinds of solid take the same keys, so that `--set physics=...` can switch between them.
PhysicsKeys solid_keys();

}  // namespace lobatto
