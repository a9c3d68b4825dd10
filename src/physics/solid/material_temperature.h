// A solid does not solve for its temperature. In a material's keys, T stands for the material's own `temperature`.
#pragma once

#include "input/rule.h"

namespace lobatto {

/// These follow all keys that may use T, since their defaults depend on those.
KeyRule material_temperature_key();
KeyRule reference_temperature_key();

/// The entry of `materials`, with its temperature in the place of T. Throws an Error if it lacks a temperature that it
/// needs.
Value at_its_temperature(Value material);

/// Logs a notice if nothing in the entry reads its temperature.
void note_idle_temperature(const Value& material);

}  // namespace lobatto
