#pragma once

#include "mesh/mesh_source.h"

namespace lobatto {

/// Refuses a box that makes no sense, whatever its size.
void check_box(const Box& box, const Place& place);

/// This rank's share of source.box, scaled, with no cells marked as the rim yet. Squares are cut into 2 triangles and
/// cubes into 6 tetrahedra, around the diagonal that leaves their lowest corner. Collective; so are its errors.
Mesh make_box(const MeshSource& source, const Communicator& communicator = Communicator::self());

}  // namespace lobatto
