#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "base/point.h"

namespace lobatto {

enum class Shape { point, line, triangle, quadrilateral, tetrahedron, hexahedron, prism, pyramid };

/// A vertex, edge or face of a reference cell, or the cell itself.
struct SubEntity {
  Shape shape;
  std::vector<int> vertices;  ///< the cell's vertices, in the order of `shape`'s own reference cell
};

/// Reference cells lie in [0, 1]^dimension, with their vertices sorted by z, then y, then x. The pyramid's apex is
/// (0, 0, 1). An entity's vertices ascend, so a face's normal may point either way. The sides of a tensor cell come in
/// the order x = 0, x = 1, y = 0 and so on.
struct ReferenceCell {
  std::vector<Point> vertices;
  std::array<std::vector<SubEntity>, 4> entities;  ///< by dimension
};

const ReferenceCell& reference_cell(Shape shape);

/// Takes a point of the entity's own reference cell to that of `shape`, by the affine map that matches their vertices.
Point point_in_cell(Shape shape, const SubEntity& entity, const Point& point);

int dimension_of(Shape shape);

/// Lines, quadrilaterals and hexahedra: their bases and rules are products of those on the line.
bool is_tensor(Shape shape);

/// "point", "line", "tri", "quad", "tet", "hex", "prism" or "pyramid".
std::string_view name_of(Shape shape);

}  // namespace lobatto
