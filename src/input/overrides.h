#pragma once

#include <string>

#include "input/schema.h"

namespace lobatto {

/// Applies `a.0.b=VALUE` to a document that is not validated yet. Missing maps are made, the index one past a list's
/// end appends, and the VALUE `null` removes. An entry of `stages` may also be given by its name. The new
/// values' place is the text of the option.
void apply_override(Value& document, const Schema& schema, const std::string& assignment);

/// The same for a key that has no empty part, and a value that has been parsed.
void replace_value(Value& document, const Schema& schema, std::string_view path, Value replacement, const Place& place);

}  // namespace lobatto
