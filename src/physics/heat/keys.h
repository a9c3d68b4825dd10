#pragma once

#include "model/physics.h"

namespace lobatto {

PhysicsKeys heat_keys();

/// Removes the `absolute_zero: 0` that release 0.1.0 wrote, with every other default, into the case.yaml of its
/// results. Without radiation the key had no effect then, and the temperatures may well be in Celsius.
void drop_released_absolute_zero(Value& document);

}  // namespace lobatto
