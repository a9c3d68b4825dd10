#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "mesh/mesh_source.h"
#include "mesh/read/findings.h"

namespace lobatto {

/// Reads or generates, checks, partitions and refines. Collective, and throws on every rank.
Mesh load_mesh(const MeshSource& source, const Communicator& communicator);

/// As load_mesh(), but leaves the findings to `review`, which is called on every rank and may add groups. A box has no
/// findings.
Mesh load_mesh(const MeshSource& source, const Communicator& communicator, const std::function<void(FileMesh&)>& review,
               const KeepApart& keep_apart = {});

/// The files that load_mesh() reads.
std::vector<std::filesystem::path> mesh_files(const MeshSource& source);

}  // namespace lobatto
