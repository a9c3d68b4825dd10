#pragma once

#include "problem/case/document.h"

namespace lobatto {

/// Evaluates a map of scalars that may use each other in any order. Refuses bad names and cycles.
Parameters evaluate_parameters(const Value& map);

/// A scalar's number, or its expression in the parameters.
Expression parse_scalar(const Value& scalar, const Parameters& parameters, const std::string& label);

/// Throws unless the expression is the same everywhere and always.
void require_constant(const Expression& expression, std::string_view advice = {});

/// Gives notice of a parameter that `--set` gave and nothing uses: a sweep over a misspelt name would change nothing.
void announce_unused_overrides(const Value& root);

}  // namespace lobatto
