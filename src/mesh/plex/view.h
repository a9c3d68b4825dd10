#pragma once

#include "mesh/mesh.h"
#include "mesh/plex/handles.h"

namespace lobatto::plex {

/// The mesh as an interpolated DMPlex with the same cells on each rank, the coordinates of its vertices, and a label
/// for each group. Cells are straight, and periodic sides are not joined. Collective.
OwnedDM make_interpolated_plex(const Mesh& mesh);

/// Shows that DMPlex if PETSc's options have -dm_view. Collective.
void view_from_options(const Mesh& mesh);

}  // namespace lobatto::plex
