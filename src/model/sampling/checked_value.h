#pragma once

#include <string_view>

#include "expression/expression.h"
#include "mesh/mesh.h"

namespace lobatto {

/// The Error for an expression that is not finite at a point. `part`, such as "the gradient of ", precedes its name.
Error not_finite(const Expression& expression, const Mesh& mesh, const Point& at, std::string_view part = "");

/// The expression's value. Throws not_finite() if it is not finite.
double finite_value(const Expression& expression, const Mesh& mesh, const Point& at);

/// The Error for equations that overflow though every expression is finite. `suspects` is such as "the moduli, the
/// loads".
Error beyond_double_precision(const Place& place, std::string_view suspects);

}  // namespace lobatto
