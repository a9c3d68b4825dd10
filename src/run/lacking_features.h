// What engineers ask for that lobatto cannot do. Without this, such a key would be taken for a slip in typing.
#pragma once

#include <span>

#include "input/schema.h"

namespace lobatto {

std::span<const UnsupportedFeature> unsupported_keys();
std::span<const UnsupportedFeature> unsupported_values();

}  // namespace lobatto
