#pragma once

#include "mesh/plex/cell_order.h"
#include "mesh/plex/migration.h"

namespace lobatto::plex {

/// Partitions and distributes the mesh's DMPlex, and returns where this rank's new cells came from. `weights` is as for
/// rebalance(). Collective.
///
/// The partitioner works on a DMPlex of cells and faces, and DMPlexDistribute then moves one of cells and vertices. Its
/// cost follows the number of points, and tetrahedra have twelve times as many faces as vertices.
std::vector<CellAddress> partition(const Mesh& mesh, const CellTable& weights);

}  // namespace lobatto::plex
