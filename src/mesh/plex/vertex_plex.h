#pragma once

#include "mesh/mesh.h"
#include "mesh/plex/handles.h"

namespace lobatto::plex {

/// The mesh as a parallel DMPlex of cells and vertices, without coordinates. Its points are this rank's cells, block
/// after block, and then its vertices. Collective.
OwnedDM make_vertex_plex(const Mesh& mesh);

}  // namespace lobatto::plex
