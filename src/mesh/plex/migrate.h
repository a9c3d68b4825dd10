#pragma once

#include <vector>

#include "mesh/mesh.h"

// Moves cells, with their groups and periodic entities. Vertices are numbered anew as the cells meet them, and no cells
// are marked as the rim.
namespace lobatto {

/// [block][a number for each of some cells]
using CellTable = std::vector<std::vector<int>>;

/// These of this rank's cells, in this order.
Mesh select_cells(const Mesh& mesh, const CellTable& cells);

/// Sends each cell to its rank, where cells are in the order of the ranks that sent them, and then as they were.
/// Collective.
Mesh migrate(Mesh mesh, const CellTable& ranks);

/// Gives the root's blocks and groups, with no cells, to the ranks whose mesh is empty. Collective.
void share_layout(Mesh& mesh);

}  // namespace lobatto
