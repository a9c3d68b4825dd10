#include <algorithm>

#include "basis/symmetry.h"
#include "mesh/numbering.h"
#include "mesh/numbering_halo.h"
#include "mesh/numbering_rendezvous.h"

namespace lobatto {
namespace {

/// [local vertex]: whether another rank has it too.
std::vector<bool> find_shared_vertices(const Mesh& mesh) {
  std::vector<bool> listed(mesh.global_vertices.size());
  std::vector<std::int32_t> vertices;
  std::vector<GlobalName> names;
  for (const CellBlock& block : mesh.blocks) {
    const std::size_t corners = block.rim_count * reference_cell(block.shape).vertices.size();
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

/// The entities whose vertices are all shared, each once, with their nodes in the order that their names imply.
class Candidates {
 public:
  explicit Candidates(const Space& space)
      : mesh_(*space.mesh), shared_(find_shared_vertices(mesh_)), listed_(space.count) {}

  void add(const EntityNodes& entity, const std::int32_t* cell_vertices, const std::int32_t* cell_nodes) {
    const auto is_shared = [&](int corner) -> bool { return shared_[cell_vertices[corner]]; };
    if (!std::all_of(entity.vertices.begin(), entity.vertices.end(), is_shared)) return;
    if (listed_[cell_nodes[entity.nodes[0]]]) return;
    GlobalName& name = names_.emplace_back(GlobalName{-1, -1, -1, -1});
    const int symmetry = with_vertex_count(entity.vertices.size(), [&]<std::size_t N>() {
      std::array<std::int64_t, N> vertices;
      for (std::size_t i = 0; i < N; ++i) vertices[i] = mesh_.global_vertices[cell_vertices[entity.vertices[i]]];
      const int found = orient(vertices);
      std::copy(vertices.begin(), vertices.end(), name.begin());
      return found;
    });
    for (const int node : entity.seen_through(symmetry)) {
      listed_[cell_nodes[node]] = true;
      nodes_.push_back(cell_nodes[node]);
    }
    offsets_.push_back(nodes_.size());
  }

  const std::vector<GlobalName>& names() const { return names_; }
  std::span<const std::int32_t> nodes(std::int32_t entity) const {
    return std::span(nodes_).subspan(offsets_[entity], offsets_[entity + 1] - offsets_[entity]);
  }

 private:
  const Mesh& mesh_;
  std::vector<bool> shared_;
  std::vector<bool> listed_;
  std::vector<GlobalName> names_;
  std::vector<std::size_t> offsets_{0};
  std::vector<std::int32_t> nodes_;
};

/// Moves the nodes that a lower rank has too behind the others, keeping the order within both runs.
void move_ghosts_last(Space& space) {
  HaloPlan& halo = space.halo;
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

  renumber(halo.nodes, first, moved);
  for (std::vector<std::int32_t>& nodes : space.cell_nodes) renumber(nodes, first, moved);
}

}  // namespace

void renumber(std::span<std::int32_t> nodes, std::int32_t first, const std::vector<std::int32_t>& numbers) {
  for (std::int32_t& node : nodes)
    if (node >= first) node = numbers[node - first];
}

HaloPlan find_shared_nodes(const Space& space, const std::vector<NodeLayout>& layouts) {
  const Mesh& mesh = *space.mesh;
  HaloPlan halo;
  if (mesh.communicator.size() == 1) return halo;
  Candidates candidates(space);
  for (std::size_t block = 0; block < layouts.size(); ++block) {
    const NodeLayout& layout = layouts[block];
    for (std::size_t cell = 0; cell < static_cast<std::size_t>(mesh.blocks[block].rim_count); ++cell)
      for (const EntityNodes& entity : layout.entities)
        candidates.add(entity, &mesh.blocks[block].vertices[cell * layout.vertex_count],
                       &space.cell_nodes[block][cell * layout.node_count]);
  }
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
