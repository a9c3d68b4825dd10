// What engineers ask for that lobatto cannot do. Without this, such a key would be taken for a slip in typing.
#pragma once

#include <string>
#include <string_view>

#include "problem/case/document.h"

namespace lobatto {

/// Sentences to start a remedy with; empty if the key names no such feature. `path` is that of the record, such as
/// "boundaries.convection": empty at the top level, and "table" for a map in place of an expression.
std::string hint_for_lacking_key(std::string_view path, std::string_view key);

/// The same for a value that `key` does not take. The key is empty for a field's name.
std::string hint_for_lacking_value(std::string_view key, const Value& value);

}  // namespace lobatto
