#pragma once

#include "mesh/mesh_source.h"

namespace lobatto {

/// Refuses a box that makes no sense, whatever its size.
void check_box(const Box& box, const Place& place);

/// This rank's share of source.box, scaled, before put_partition_boundary_first(). Squares are cut into 2 triangles and
/// cubes into 6 tetrahedra, around the diagonal from their lowest corner. Collective, and throws on every rank.
Mesh make_box(const MeshSource& source, const Communicator& communicator = Communicator::self());

}  // namespace lobatto
