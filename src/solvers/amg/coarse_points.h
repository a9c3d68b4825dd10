#pragma once

#include "operators/sparse/ghost_columns.h"

namespace lobatto::amg {

/// A matrix, and which of its entries are strong links; see kernels/loops/coarse_points.h.
struct StrongGraph {
  const DistributedMatrix& matrix;
  const GhostColumns& ghosts;
  Array<unsigned char> links;
};

enum class Spacing {
  classical,  ///< no coarse point needs an earlier one: PMIS (De Sterck, Yang and Heys, 2006)
  aggregates  ///< no two are linked, or have a neighbour in common
};

/// The state of each local column. A partition boundary is no obstacle, so the number of ranks hardly matters.
/// Collective.
Array<double> choose_coarse_points(const StrongGraph& graph, Spacing spacing);

/// The matrix from the coarse points to all.
DistributedMatrix injection(const DistributedMatrix& matrix, const Array<double>& states);

}  // namespace lobatto::amg
