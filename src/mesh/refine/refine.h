#pragma once

#include "mesh/mesh.h"

namespace lobatto {

/// Halves every cell in each direction, so many times. Children keep their parent's rank, geometry and groups. A mesh
/// that would not fit is refused at `place` before any work. Collective.
Mesh refine(Mesh mesh, int times, const Place& place);

/// What a refinement of the mesh starts from: all that it shares with the mesh as a whole, and no blocks or groups.
Mesh without_cells(const Mesh& mesh);

}  // namespace lobatto
