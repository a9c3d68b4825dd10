#pragma once

#include "model/physics.h"

namespace lobatto {

PhysicsKeys heat_keys();

/// Release 0.1.0 wrote every default into the case.yaml of its results, `absolute_zero: 0` among them. Without
/// radiation that meant nothing, and the temperatures may well be in Celsius.
void drop_released_absolute_zero(Value& document);

}  // namespace lobatto
