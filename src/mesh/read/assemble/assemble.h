#pragma once

#include "mesh/read/slice.h"

namespace lobatto {

/// The scaled, checked and joined mesh, with its groups and `boundary`, in even shares along a space-filling curve:
/// ready for distribute(). Collective, and throws on every rank.
FileMesh mesh_from_slices(MeshSlice slice, const MeshSource& source, const Communicator& communicator,
                          const KeepApart& keep_apart);

}  // namespace lobatto
