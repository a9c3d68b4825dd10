#pragma once

#include "mesh/mesh.h"

namespace lobatto {

/// Partitions the root's whole mesh and gives each rank its part, with its rim cells first and otherwise in the order
/// that they had. The other ranks pass an empty mesh. Collective.
Mesh distribute(Mesh whole, const Communicator& communicator);

}  // namespace lobatto
