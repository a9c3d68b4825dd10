#include "model/binding/unconstrained_parts.h"

#include "base/election.h"

namespace lobatto {

int first_unconstrained_part(const Mesh& mesh, const Parts& parts, std::span<const std::int32_t> anchored) {
  int part = -1;
  double first = 0;
  for (std::size_t block = 0; block < mesh.blocks.size(); ++block) {
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell) {
      const auto id = static_cast<double>(mesh.blocks[block].source_ids[cell]);
      if (anchored[parts.part[block][cell]] != 0 || (part >= 0 && id >= first)) continue;
      part = parts.part[block][cell];
      first = id;
    }
  }
  mesh.communicator.broadcast(part, rank_with_least(mesh.communicator, part >= 0, {&first, 1}));
  return part;
}

}  // namespace lobatto
