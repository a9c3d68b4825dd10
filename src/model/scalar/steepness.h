#pragma once

#include "basis/shape.h"

namespace lobatto {

/// How much more energy a basis function has on this shape than on a tensor cell with the same metric.
inline double steepness_on(Shape shape) { return shape == Shape::tetrahedron ? 16 : is_tensor(shape) ? 1 : 4; }

}  // namespace lobatto
