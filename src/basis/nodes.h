#pragma once

#include <vector>

#include "basis/shape.h"

namespace lobatto {

/// The nodes of lagrange_element(shape, degree).
std::vector<Point> lagrange_nodes(Shape shape, int degree);

}  // namespace lobatto
