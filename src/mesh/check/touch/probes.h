#pragma once

#include <vector>

#include "mesh/check/touch/box_search.h"
#include "mesh/check/touch/surface.h"

namespace lobatto::touch {

/// A point that may lie on another part: a vertex of the surface, or the centre of an outer face.
struct PointProbe {
  Point at{};
  double width = 0;          ///< the least of the cells that have it
  double reach = 0;          ///< how far it looks
  std::int64_t vertex = -1;  ///< a global number; -1 for a centre
  int rank = 0;
  int index = 0;  ///< among its rank's probes
  Entity face;    ///< of a centre

  BoundingBox box() const { return widened({at, at}, reach); }

  /// Whether it is the centre of a face of this cell.
  bool is_centre_on(int cell_rank, int block, int cell) const {
    return vertex < 0 && rank == cell_rank && face.block == block && face.cell == cell;
  }
};

}  // namespace lobatto::touch
