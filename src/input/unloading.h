#pragma once

#include <string>
#include <vector>

#include "input/schema.h"

namespace lobatto {

/// Gives every load and fixed value of a validated document the meaning 0, and keeps its text. Returns the keys of
/// those that were not 0, sorted.
std::vector<std::string> remove_loads(Value& document, const Study& study);

}  // namespace lobatto
