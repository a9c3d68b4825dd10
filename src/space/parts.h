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

/// With `faces`, cells that share only an edge or a vertex are not joined by that.
enum class Joining { nodes, faces };

struct Space;

/// The parts that the nodes of this space join. Collective.
Parts connected_parts(const Space& space);

/// Collective.
Parts connected_parts(const Mesh& mesh, Joining joining = Joining::nodes);

}  // namespace lobatto
