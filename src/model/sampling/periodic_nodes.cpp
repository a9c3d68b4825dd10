#include "model/sampling/periodic_nodes.h"

#include "model/sampling/batch.h"

namespace lobatto {

std::vector<std::int32_t> mark_periodic_nodes(const Space& space) {
  const Mesh& mesh = *space.mesh;
  std::vector<std::int32_t> marks(space.count);
  if (mesh.communicator.all(mesh.periodic.empty())) return marks;
  for (const PeriodicEntity& side : mesh.periodic) {
    const ClosureNodes nodes({&mesh, side.entity.block, side.dimension, side.entity.index}, space);
    for (int node = 0; node < nodes.size(); ++node) marks[nodes(side.entity.cell, node)] = 1;
  }
  combine_shared(space, std::span(marks), Combine::max);
  return marks;
}

}  // namespace lobatto
