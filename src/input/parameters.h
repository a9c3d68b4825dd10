#pragma once

#include <set>
#include <string>

#include "input/document.h"

namespace lobatto {

/// Evaluates a map of scalars that may use each other in any order. Refuses bad names and cycles.
Parameters evaluate_parameters(const Value& map);

/// A scalar's number, or its expression in the parameters.
Expression parse_scalar(const Value& scalar, const Parameters& parameters, const std::string& label,
                        const GivenFields& fields = {});

/// Throws unless the expression is the same everywhere and always.
void require_constant(const Expression& expression, std::string_view advice = {});

/// The names of the parameters in a document, which need not be validated yet.
std::set<std::string> parameter_names(const Value& root);

/// Checks for parameters that `--set` gave but no expression uses, since a sweep over one would change nothing. Such a
/// parameter is refused if it looks like a misspelling and is not among those `written` in the file. Otherwise it gets
/// a notice.
void check_unused_overrides(const Value& root, const std::set<std::string>& written);

}  // namespace lobatto
