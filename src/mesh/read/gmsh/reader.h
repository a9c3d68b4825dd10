#pragma once

#include "mesh/read/findings.h"

namespace lobatto::gmsh {

/// source.file, as mesh_from_slices() leaves it. The root skims the file for where its records are, and each rank reads
/// a share of them. Collective, and throws on every rank.
FileMesh read_mesh(const MeshSource& source, const Communicator& communicator = Communicator::self(),
                   const KeepApart& keep_apart = {});

}  // namespace lobatto::gmsh
