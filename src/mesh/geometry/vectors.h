#pragma once

#include <cmath>

#include "mesh/geometry/geometry.h"

namespace lobatto {

inline double length_of(const Point& a) { return std::sqrt(dot(a, a)); }

/// a + factor b
inline Point plus_scaled(const Point& a, double factor, const Point& b) {
  return {a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]};
}

inline Point unit_vector(const Point& vector) { return plus_scaled({}, 1 / length_of(vector), vector); }

/// From the gradients of a field's three components.
inline Point curl_of(const Point* gradients) {
  return {gradients[2][1] - gradients[1][2], gradients[0][2] - gradients[2][0], gradients[1][0] - gradients[0][1]};
}

/// The part of `vector` that the Jacobian's tangents span.
inline Point tangential_part(const Point& vector, const Jacobian& jacobian) {
  const std::array<Point, 3> inverse = jacobian.inverse();
  Point part{};
  for (int axis = 0; axis < jacobian.dimension; ++axis)
    part = plus_scaled(part, dot(vector, jacobian.tangents[axis]), inverse[axis]);
  return part;
}

/// The reference cell's vector that goes along one of an entity's own axes.
inline Point entity_axis(Shape shape, const SubEntity& entity, int axis) {
  Point end{};
  end[axis] = 1;
  return difference(point_in_cell(shape, entity, end), point_in_cell(shape, entity, {}));
}

}  // namespace lobatto
