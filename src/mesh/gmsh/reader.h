#pragma once

#include "mesh/mesh_source.h"

namespace lobatto::gmsh {

/// The whole of source.file, scaled and checked, on this rank alone.
Mesh read_mesh(const MeshSource& source);

}  // namespace lobatto::gmsh
