#pragma once

#include "mesh/read/slice.h"

namespace lobatto::gmsh {

/// source.file, as mesh_from_slices() leaves it. The root skims the file for where its records are, and each rank reads
/// a share of them. Collective, and throws on every rank.
FileMesh read_mesh(const MeshSource& source, const Communicator& communicator = Communicator::self(),
                   const KeepApart& keep_apart = {});

/// The same for a `file` that only the root can see, and that stands in for source.file.
FileMesh read_mesh_of_root(const std::filesystem::path& file, const MeshSource& source,
                           const Communicator& communicator, const KeepApart& keep_apart);

/// What a file says, but for its periods. Messages call it `name`. Not collective.
MeshSlice read_whole_file(const std::filesystem::path& file, const std::string& name);

}  // namespace lobatto::gmsh
