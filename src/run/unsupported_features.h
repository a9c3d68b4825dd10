// Features that engineers ask for and lobatto lacks. Without these lists, their keys would be reported as typing
// mistakes.
#pragma once

#include <span>

#include "input/schema.h"

namespace lobatto {

std::span<const UnsupportedFeature> unsupported_keys();
std::span<const UnsupportedFeature> unsupported_values();

}  // namespace lobatto
