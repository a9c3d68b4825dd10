#pragma once

#include <vector>

#include "basis/shape.h"

namespace lobatto {

/// A function's value and its gradient in reference coordinates.
struct Jet {
  double value = 0;
  Point gradient{};
};

/// Fills `modes` with an orthonormal basis of the element space of this degree on a triangle, tetrahedron, prism or
/// pyramid. The pyramid's is the rational space that is polynomial on every face: with a = x / (1 - z) and
/// b = y / (1 - z), the span of a^i b^j (1 - z)^k for i, j <= k <= degree. Its gradients have no limit at the apex, and
/// there take the one along the line from the middle of the base.
void evaluate_modes(Shape shape, int degree, const Point& point, std::vector<Jet>& modes);

}  // namespace lobatto
