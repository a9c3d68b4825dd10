#pragma once

#include <cstdint>
#include <vector>

#include "mesh/mesh.h"

namespace lobatto {

/// The connected parts of a mesh: cells that share a node of a continuous space are in one part.
struct Parts {
  int count = 0;                       ///< over all ranks
  std::vector<std::vector<int>> part;  ///< [block][cell]; a part has the same number on every rank
};

/// Collective.
Parts connected_parts(const Mesh& mesh);

}  // namespace lobatto
