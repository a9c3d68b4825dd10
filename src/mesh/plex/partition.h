#pragma once

#include "mesh/plex/cell_order.h"
#include "mesh/plex/migration.h"

namespace lobatto::plex {

/// Has DMPlexDistribute partition and move the mesh's cells and faces, and returns where this rank's new cells came
/// from. `weights` is as for rebalance(). Collective.
std::vector<CellAddress> partition(const Mesh& mesh, const CellTable& weights);

}  // namespace lobatto::plex
