#pragma once

#include <vector>

#include "solvers/lines/thin_cells.h"
#include "space/space.h"

namespace lobatto::lines {

/// Chains of nodes that run across thin cells, from one cell into the next. Each of a rank's nodes is on exactly one,
/// if only alone. A line that reaches other ranks is whole, and the same, on all of them.
struct NodeLines {
  std::vector<int> offsets{0};  ///< into `nodes`; one more than the lines
  std::vector<int> nodes;       ///< -1 for one that this rank does not have
  /// The lines in common with each other rank, in place of nodes.
  HaloPlan shared;

  int count() const { return static_cast<int>(offsets.size()) - 1; }
  int length(int line) const { return offsets[line + 1] - offsets[line]; }
};

/// Collective.
NodeLines find_lines(const Space& space, const ThinCells& thin);

}  // namespace lobatto::lines
