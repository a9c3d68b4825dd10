#pragma once

#include <optional>
#include <vector>

#include "basis/shape.h"
#include "mesh/geometry/interpolation.h"

namespace lobatto::gmsh {

/// One of Gmsh's element types.
struct ElementKind {
  int type = 0;
  Shape shape = Shape::point;
  int order = 1;
  bool serendipity = false;   ///< of order 2, with nodes on its vertices and edges alone
  std::vector<Point> nodes;   ///< in the file's order, in our reference cell
  std::vector<int> vertices;  ///< [our vertex]: its node
};

/// Nothing if we do not read that type.
std::optional<ElementKind> element_kind(int type);

/// From an element's nodes in the file to those of lagrange_element(shape, order), which describe the same geometry.
Interpolation to_lagrange_nodes(const ElementKind& kind);

}  // namespace lobatto::gmsh
