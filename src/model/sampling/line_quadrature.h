#pragma once

#include <string_view>
#include <vector>

#include "base/error.h"
#include "mesh/search/placed_points.h"

namespace lobatto {

/// A straight line through a mesh, from the fraction 0 of its length to the fraction 1.
struct MeshLine {
  Point from{}, to{};
  Place place;
  std::string_view what;  ///< for messages, such as "the line of 'wall'"
};

/// Gauss points on each piece of a line that lies in one cell. Rank 0 has given the points, and alone has the lists.
struct LineQuadrature {
  PlacedPoints points;  ///< in order; the first and the last are the line's ends
  std::vector<double> fractions;
  std::vector<double> weights;  ///< they add up to 1, and are 0 at the ends
};

/// The rule with `count` points a piece, in the cells that `wanted` accepts, or in all. Like a probe, the line may lie
/// just outside a faceted surface. Throws an Error if it strays further, or crosses a gap. Collective.
LineQuadrature line_quadrature(const Mesh& mesh, const MeshLine& line, int count, const CellFilter& wanted = {});

}  // namespace lobatto
