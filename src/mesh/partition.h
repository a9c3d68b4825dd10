#pragma once

#include <vector>

#include "mesh/mesh.h"

namespace lobatto {

/// The rank of each cell, block after block, chosen by DMPlex's partitioner. The root holds the whole mesh and gets
/// the answer; the others pass an empty mesh. Collective.
std::vector<int> partition(const Mesh& whole, const Communicator& communicator);

}  // namespace lobatto
