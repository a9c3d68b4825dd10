#pragma once

#include <optional>

#include "basis/quadrature.h"

namespace lobatto {

/// Basix's economical rule of this degree (at least 1) on a triangle or tetrahedron, if its tables reach that far.
std::optional<Quadrature> tabulated_rule(Shape shape, int degree);

}  // namespace lobatto
