#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "mesh/mesh_source.h"

namespace lobatto {

/// Exact as far as 64-bit integers go, and with no overflow beyond.
using LargeCount = long double;

inline constexpr std::array all_shapes{Shape::point,       Shape::line,       Shape::triangle, Shape::quadrilateral,
                                       Shape::tetrahedron, Shape::hexahedron, Shape::prism,    Shape::pyramid};

/// How many vertices, edges, faces and cells of each shape a mesh has. Periodic partners count once.
/// Where faces have both shapes, some quadrilaterals count as two triangles and an edge, which hold as many nodes.
class Census {
 public:
  /// For a space that has so many nodes at each degree. What it doubles counts twice. Collective.
  Census(const Mesh& mesh, const std::function<std::int64_t(int degree)>& nodes_at);
  explicit Census(const Box& box);
  /// Of one cell.
  explicit Census(Shape shape);

  int dimension() const { return dimension_; }
  LargeCount operator[](Shape shape) const { return counts_[static_cast<int>(shape)]; }
  /// 0 for a shape of a lower dimension.
  LargeCount cells(Shape shape) const { return dimension_of(shape) == dimension_ ? (*this)[shape] : 0; }
  LargeCount cells() const;

  Census refined(int times) const;

  /// Of the continuous Lagrange space.
  LargeCount nodes(int degree) const;
  /// Of the Nedelec space of the first kind, whose lowest degree is 1.
  LargeCount edge_unknowns(int degree) const;

 private:
  LargeCount& at(Shape shape) { return counts_[static_cast<int>(shape)]; }

  int dimension_;
  std::array<LargeCount, all_shapes.size()> counts_{};
};

}  // namespace lobatto
