#pragma once

#include "input/rule.h"

namespace lobatto {

/// The rule for `{from: FOLDER, field: NAME}`, which may stand in place of an expression.
const KeyRule& field_from_run_schema();

/// Whether the value is a map that is meant as one of those.
bool is_field_from_run(const Value& value);

}  // namespace lobatto
