#pragma once

#include <string>
#include <vector>

#include "input/schema.h"

namespace lobatto {

/// Whether a document, which need not be validated yet, has `modes.prestress`. Its modes then depend on its loads.
bool asks_for_prestress(const Value& document);

/// Sets the parsed value of every load and fixed value in a validated document to 0, and keeps their text. Returns the
/// keys of those that were not 0, sorted.
std::vector<std::string> remove_loads(Value& document, const Study& study);

}  // namespace lobatto
