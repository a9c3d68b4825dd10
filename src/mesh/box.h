#pragma once

#include "mesh/mesh_source.h"

namespace lobatto {

/// The whole of source.box, scaled, on this rank alone. Squares are cut into 2 triangles and cubes into 6 tetrahedra,
/// around the diagonal that leaves their lowest corner.
Mesh make_box(const MeshSource& source);

}  // namespace lobatto
