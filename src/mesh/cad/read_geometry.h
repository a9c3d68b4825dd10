#pragma once

#include "mesh/cad/meshing.h"
#include "mesh/read/findings.h"

namespace lobatto::cad {

/// Has Gmsh mesh source.file on the root, and reads the mesh as mesh_from_slices() leaves it. The other ranks need
/// neither Gmsh nor the file. Sets the result of source.meshing, which must not be null. Collective, and throws on
/// every rank.
FileMesh read_geometry(const MeshSource& source, const Communicator& communicator, const KeepApart& keep_apart);

}  // namespace lobatto::cad
