#pragma once

#include <functional>
#include <optional>

#include "mesh/mesh.h"

namespace lobatto {

/// A point outside the mesh is still found within this fraction of a cell's size, the diagonal of the box around it:
/// the true surface lies that close to the cells that stand for it, from about 25 straight cells around a circle.
inline constexpr double locate_reach = 0.02;

struct Location {
  int rank = 0;
  int block = 0;
  int cell = 0;
  Point reference{};    ///< of the point, or of the nearest that the cell has
  double distance = 0;  ///< between those; 0 if the point is in the cell or on its rim, to rounding
};

/// Finds the cell that has the point, or else the nearest within reach, among those that `wanted` accepts, or all. Of
/// several it takes the first in the mesh file, so the partition has no say. Looks at every cell: it suits a few
/// points. Collective, with the same result on every rank.
std::optional<Location> locate(const Mesh& mesh, const Point& point,
                               const std::function<bool(int block, int cell)>& wanted = {});

}  // namespace lobatto
