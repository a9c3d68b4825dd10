#pragma once

#include "mesh/mesh.h"

namespace lobatto {

/// Partitions cells that are spread over the ranks in any way, and gives each rank its part, with its rim cells first
/// and otherwise in the order that they had. Ranks other than the root may pass an empty mesh. Collective.
Mesh distribute(Mesh mesh, const Communicator& communicator);

/// The last step of that, for cells that are on their ranks already. Collective.
Mesh with_rim_first(Mesh mesh);

}  // namespace lobatto
