#pragma once

#include <span>
#include <vector>

#include "mesh/topology/distributed_topology.h"

// Checks of a mesh that came from a file, once its cells are oriented. They are collective, and throw an input error at
// the line of the first cell at fault.
namespace lobatto {

/// Refuses tangled and degenerate cells.
void require_valid_cells(const Mesh& mesh);

/// This rank's faces that only one cell has, ascending. Refuses cells that overlap at a face.
std::vector<Entity> checked_outer_faces(const Mesh& mesh, const DistributedTopology& topology);

/// A quadrilateral against two triangles looks like three outer faces, and would act as an insulated crack.
void refuse_split_quadrilaterals(const Mesh& mesh, const DistributedTopology& topology, std::span<const Entity> outer);

}  // namespace lobatto
