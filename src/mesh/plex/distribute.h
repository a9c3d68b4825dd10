#pragma once

#include <span>
#include <vector>

#include "mesh/mesh.h"
#include "mesh/plex/cell_order.h"

namespace lobatto {

/// [block][cell][value]. Within a block, every cell of every rank has the same number of values, which may be 0.
using CellData = std::vector<std::vector<double>>;

/// Partitions cells that are spread over the ranks in any way, with PETSc's DMPlex, and gives each rank its part. A
/// part is ordered as by put_partition_boundary_first(), and otherwise as its cells were. Collective.
Mesh distribute(Mesh mesh);

/// As distribute(), and each of `data` follows its cells. The ranks get about equal sums of `weights`, which has a
/// positive number for each cell, or is empty on every rank to weigh the cells by shape. Collective.
void rebalance(Mesh& mesh, std::span<CellData> data, const CellTable& weights = {});

/// The last step of that, in which no cell leaves its rank. Collective.
void put_partition_boundary_first(Mesh& mesh, std::span<CellData> data);

}  // namespace lobatto
