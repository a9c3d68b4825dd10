#include <algorithm>

#include "space/numbering.h"
#include "space/numbering_halo.h"
#include "space/numbering_names.h"

namespace lobatto {
namespace {

/// [local vertex]: whether another rank has it too.
std::vector<bool> find_shared_vertices(const Mesh& mesh) {
  std::vector<bool> listed(mesh.global_vertices.size());
  std::vector<std::int32_t> vertices;
  std::vector<GlobalName> names;
  for (const CellBlock& block : mesh.blocks) {
    const std::size_t corners = block.partition_boundary_count * reference_cell(block.shape).vertices.size();
    for (const std::int32_t vertex : std::span(block.vertices).first(corners)) {
      if (listed[vertex]) continue;
      listed[vertex] = true;
      vertices.push_back(vertex);
      names.push_back({mesh.global_vertices[vertex], -1, -1, -1});
    }
  }
  std::vector<bool> shared(listed.size());
  for (const Match& match : match_names(mesh.communicator, names)) shared[vertices[match.mine]] = true;
  return shared;
}

/// Adds the block's entities whose vertices are all shared. Only cells on the partition boundary have any.
void add_candidates(const Space& space, std::size_t index, const NodeLayout& layout, const std::vector<bool>& shared,
                    NamedEntities& candidates) {
  const CellBlock& block = space.mesh->blocks[index];
  for (int cell = 0; cell < block.partition_boundary_count; ++cell) {
    const std::span<const std::int32_t> vertices = block.vertices_of(cell);
    const auto is_shared = [&](int corner) { return shared[vertices[corner]]; };
    const auto global_number = [&](int corner) { return space.mesh->global_vertices[vertices[corner]]; };
    for (const EntityNodes& entity : layout.entities) {
      if (!std::all_of(entity.vertices.begin(), entity.vertices.end(), is_shared)) continue;
      GlobalName numbers{};
      std::transform(entity.vertices.begin(), entity.vertices.end(), numbers.begin(), global_number);
      candidates.add(entity, numbers, &space.cell_nodes[index][static_cast<std::size_t>(cell) * layout.node_count]);
    }
  }
}

/// Ranks must come in ascending order.
void extend_halo(HaloPlan& halo, int rank, std::span<const std::int32_t> nodes) {
  if (halo.ranks.empty() || halo.ranks.back() != rank) {
    halo.ranks.push_back(rank);
    halo.offsets.push_back(0);
  }
  halo.nodes.insert(halo.nodes.end(), nodes.begin(), nodes.end());
  halo.offsets.back() = static_cast<int>(halo.nodes.size());
}

/// Moves the nodes that a lower rank has too behind the others, keeping the order within both runs.
void move_ghosts_last(Space& space) {
  const HaloPlan& halo = space.halo;
  const int ghost_entries = halo.entries_below(space.mesh->communicator.rank());
  space.owned_count = space.count;
  if (ghost_entries == 0) return;

  constexpr std::int32_t ghost = -1;
  const std::int32_t first = space.interior_count;
  std::vector<std::int32_t> moved(space.count - first);
  for (int entry = 0; entry < ghost_entries; ++entry) moved[halo.nodes[entry] - first] = ghost;
  space.owned_count -= static_cast<std::int32_t>(std::count(moved.begin(), moved.end(), ghost));
  std::int32_t next_owned = first;
  std::int32_t next_ghost = space.owned_count;
  for (std::int32_t& number : moved) number = number == ghost ? next_ghost++ : next_owned++;
  renumber(space, moved);
}

}  // namespace

HaloPlan find_shared_nodes(const Space& space, const std::vector<NodeLayout>& layouts, Periods periods) {
  const Mesh& mesh = *space.mesh;
  HaloPlan halo;
  if (mesh.communicator.size() == 1) return halo;
  const std::vector<bool> shared = find_shared_vertices(mesh);
  NamedEntities candidates(space, layouts, periods);
  for (std::size_t block = 0; block < layouts.size(); ++block)
    add_candidates(space, block, layouts[block], shared, candidates);
  for (const Match& match : match_names(mesh.communicator, candidates.names()))
    extend_halo(halo, match.rank, candidates.nodes(match.mine));
  return halo;
}

void assign_owners(Space& space) {
  const Communicator& communicator = space.mesh->communicator;
  move_ghosts_last(space);
  space.first_global = communicator.offset(space.owned_count);
  space.global_count = communicator.sum(std::int64_t{space.owned_count});

  const std::vector<std::int32_t>& nodes = space.halo.nodes;
  std::vector<std::int64_t> owned(nodes.size());
  for (std::size_t entry = 0; entry < nodes.size(); ++entry)
    owned[entry] = nodes[entry] < space.owned_count ? space.first_global + nodes[entry] : -1;
  const std::vector<std::int64_t> received = swap_with_neighbours(communicator, space.halo, owned);
  space.ghost_globals.resize(space.count - space.owned_count);
  for (std::size_t entry = 0; entry < nodes.size(); ++entry)
    if (received[entry] >= 0) space.ghost_globals[nodes[entry] - space.owned_count] = received[entry];
}

}  // namespace lobatto
