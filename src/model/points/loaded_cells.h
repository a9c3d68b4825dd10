#pragma once

#include "model/points/case_points.h"

namespace lobatto {

/// This rank's cells that have a point with a load at this time. A cell may be listed more than once. Collective.
inline std::vector<Entity> cells_under_loads(const CasePoints& points, double time) {
  std::vector<Entity> cells;
  if (!points.has(PointRole::load)) return cells;
  for (const bool moving : {false, true})
    for (const PointItem& item : points.items(PointRole::load, moving, time))
      cells.push_back({item.place.block, item.place.cell});
  return cells;
}

}  // namespace lobatto
