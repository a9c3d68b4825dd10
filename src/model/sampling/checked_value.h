#pragma once

#include <string_view>

#include "expression/expression.h"
#include "mesh/mesh.h"

namespace lobatto {

/// Names the expression and the point. `part` goes before the expression's name.
Error not_finite(const Expression& expression, const Mesh& mesh, const Point& at, std::string_view part = "");

/// The value, or else that Error.
double finite_value(const Expression& expression, const Mesh& mesh, const Point& at);

/// For equations that overflow though no one expression is to blame. `suspects` is such as "the moduli, the loads".
Error beyond_double_precision(const Place& place, std::string_view suspects);

}  // namespace lobatto
