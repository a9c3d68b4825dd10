#pragma once

#include <set>
#include <string>

#include "input/document.h"

namespace lobatto {

/// Evaluates a map of scalars that may use each other in any order. Refuses bad names and cycles.
Parameters evaluate_parameters(const Value& map);

/// A scalar's number, or its expression in the parameters.
Expression parse_scalar(const Value& scalar, const Parameters& parameters, const std::string& label);

/// Throws unless the expression is the same everywhere and always.
void require_constant(const Expression& expression, std::string_view advice = {});

/// Those of a document that need not be validated yet.
std::set<std::string> parameter_names(const Value& root);

/// A sweep over a parameter that nothing uses would change nothing. One that `--set` gave is refused if it is not among
/// those `written` in the file and looks like a misspelling; otherwise it gets a notice.
void check_unused_overrides(const Value& root, const std::set<std::string>& written);

}  // namespace lobatto
