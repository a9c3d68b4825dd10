#include "space/numbering_names.h"

#include <algorithm>

#include "basis/symmetry.h"

namespace lobatto {

NamedEntities::NamedEntities(const Space& space, const std::vector<NodeLayout>& layouts, Periods periods)
    : listed_(space.count) {
  if (periods == Periods::apart) return;
  for (const PeriodicEntity& periodic : space.mesh->periodic) {
    const Entity& at = periodic.entity;
    const NodeLayout& layout = layouts[at.block];
    const std::int32_t* cell_nodes = &space.cell_nodes[at.block][static_cast<std::size_t>(at.cell) * layout.node_count];
    for (const EntityNodes& entity : layout.entities)
      if (entity.dimension == periodic.dimension && entity.index == at.index) add(entity, periodic.aliases, cell_nodes);
  }
}

void NamedEntities::add(const EntityNodes& entity, const GlobalName& vertices, const std::int32_t* cell_nodes) {
  if (listed_[cell_nodes[entity.nodes[0]]]) return;
  GlobalName& name = names_.emplace_back(GlobalName{-1, -1, -1, -1});
  const int symmetry = with_vertex_count(entity.vertices.size(), [&]<std::size_t N>() {
    std::array<std::int64_t, N> ordered;
    std::copy_n(vertices.begin(), N, ordered.begin());
    const int found = orient(ordered);
    std::copy_n(ordered.begin(), N, name.begin());
    return found;
  });
  for (const int node : entity.seen_through(symmetry)) {
    listed_[cell_nodes[node]] = true;
    nodes_.push_back(cell_nodes[node]);
  }
  offsets_.push_back(nodes_.size());
}

}  // namespace lobatto
