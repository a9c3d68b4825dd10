#pragma once

#include "input/schema.h"

namespace lobatto {

/// Checks a document against its schema and completes it: keys and choices are lower-cased and put in the schema's
/// order, defaults are filled in, and numbers and expressions are parsed. Returns the parameters' values.
/// Expressions may name the `given` fields.
Parameters validate(Value& document, const Schema& schema, const GivenFields& given = {});

}  // namespace lobatto
