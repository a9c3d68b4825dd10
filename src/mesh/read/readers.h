#pragma once

#include <string>
#include <string_view>

#include "mesh/read/slice.h"

namespace lobatto::foreign {

/// An Exodus II file, of which each rank reads a share. Collective, and throws on every rank.
MeshSlice read_exodus(const MeshSource& source, std::string_view bytes, const Communicator& communicator);

/// An Abaqus input file, which the root reads. Collective, and throws on every rank.
MeshSlice read_abaqus(const MeshSource& source, const Communicator& communicator);

/// The other files that an Abaqus file takes its mesh from.
std::vector<std::string> abaqus_includes(const MeshSource& source);

}  // namespace lobatto::foreign
