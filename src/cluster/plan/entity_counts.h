#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "mesh/mesh_source.h"

namespace lobatto {

/// A count that is exact within the range of 64-bit integers, and does not overflow beyond it.
using LargeCount = long double;

inline constexpr std::array all_shapes{Shape::point,       Shape::line,       Shape::triangle, Shape::quadrilateral,
                                       Shape::tetrahedron, Shape::hexahedron, Shape::prism,    Shape::pyramid};

/// How many vertices, edges, faces and cells of each shape a mesh has. Periodic partners count once. In a mesh with
/// faces of both shapes, some quadrilaterals count as two triangles and an edge, which have the same number of nodes.
class EntityCounts {
 public:
  /// Derives the counts from `nodes_at`, the size of a space at each degree. Entities that the space doubles, as at a
  /// contact, count twice. Collective.
  EntityCounts(const Mesh& mesh, const std::function<std::int64_t(int degree)>& nodes_at);
  explicit EntityCounts(const Box& box);
  /// The counts of a single cell.
  explicit EntityCounts(Shape shape);

  int dimension() const { return dimension_; }
  LargeCount operator[](Shape shape) const { return counts_[static_cast<int>(shape)]; }
  /// 0 for a shape of a lower dimension.
  LargeCount cells(Shape shape) const { return dimension_of(shape) == dimension_ ? (*this)[shape] : 0; }
  LargeCount cells() const;

  EntityCounts refined(int times) const;

  /// The size of the continuous Lagrange space.
  LargeCount nodes(int degree) const;
  /// The size of the Nedelec space of the first kind, whose lowest degree is 1.
  LargeCount edge_unknowns(int degree) const;

 private:
  LargeCount& at(Shape shape) { return counts_[static_cast<int>(shape)]; }

  int dimension_;
  std::array<LargeCount, all_shapes.size()> counts_{};
};

}  // namespace lobatto
