#pragma once

#include <span>
#include <string_view>

#include "io/table/point_file.h"
#include "mesh/search/placed_points.h"

namespace lobatto {

/// The point that a case writes as a list; `what` names it in the Error if its length does not suit the mesh.
Point point_in_space(const Mesh& mesh, std::span<const double> coordinates, const Place& place, std::string_view what);

struct Placing {
  std::string_view what = "the point";  ///< for messages, such as "at t = 2, the point"
  bool skip_outside = false;
  bool quiet = false;  ///< no notice of the points that were skipped, or moved onto the mesh
};

/// Locates a table's points. Unless they are to be skipped, the first that is outside is an Error that names its line.
/// A point that the case itself gives must be in the table of one rank only. Collective.
PlacedPoints place_points(const PointLocator& locator, const PointTable& table, const Placing& placing = {});

}  // namespace lobatto
