#pragma once

#include <cstdint>
#include <vector>

#include "base/point.h"
#include "basis/shape.h"

namespace lobatto::vtk {

/// How a cell is written as one of VTK's Lagrange cells, whose points are equispaced.
///
/// VTK has no working Lagrange pyramid, so a pyramid is a hexahedron whose top face has shrunk to the apex. Nothing is
/// lost by that: in the hexahedron's coordinates the pyramid's rational functions are polynomials of the same degree.
struct CellLayout {
  std::uint8_t type = 0;      ///< VTK's number for the kind of cell
  std::vector<Point> points;  ///< distinct points of our reference cell; a lattice with x fastest on tensor cells
  /// [point]: the node of lagrange_element(shape, order) that lies where the point does, but for the Gauss-Lobatto
  /// spacing, or -1. Cells that share a node share its point.
  std::vector<int> nodes;
  std::vector<int> connectivity;  ///< indices into `points`, in the order of VTK's file version 2.2
};

CellLayout cell_layout(Shape shape, int order);

}  // namespace lobatto::vtk
