#include "mesh/read/assemble/set_in_cells.h"

#include <bit>
#include <tuple>

namespace lobatto::slices {
namespace {

/// What is known of some of a cell's nodes.
struct NodesOfCell {
  int set = 0;
  int block = 0;
  int cell = 0;
  EntityBits vertices = 0, middles = 0, gaps = 0;

  auto key() const { return std::tie(set, block, cell); }
};

std::vector<NodesOfCell> vertices_in_sets(const MeshSlice& slice, const NodeDirectory& nodes,
                                          const DistributedTopology& topology, const Communicator& communicator) {
  std::vector<std::int64_t> numbers;
  for (const MeshSlice::NodeSet& set : slice.node_sets)
    numbers.insert(numbers.end(), set.nodes.begin(), set.nodes.end());
  const std::vector<Node> found = nodes.find(numbers);
  std::vector<GlobalName> vertices;
  std::vector<int> sets;
  auto node = found.begin();
  for (int set = 0; set < std::ssize(slice.node_sets); ++set) {
    for (const auto end = node + std::ssize(slice.node_sets[set].nodes); node != end; ++node) {
      if (node->id < 0) continue;
      vertices.push_back({node->id, -1, -1, -1});
      sets.push_back(set);
    }
  }
  Mail<NodesOfCell> mail;
  for (const IncidentCell& incident : topology.find(0, vertices))
    mail[incident.rank].push_back(
        {sets[incident.question], incident.entity.block, incident.entity.cell, 1U << incident.entity.index});
  return deliver(communicator, std::move(mail));
}

/// Each goes to the cells around its first corner, and those that have all its corners take it.
void add_middles(const Mesh& mesh, std::span<const OddMiddle> middles, const DistributedTopology& topology,
                 std::vector<NodesOfCell>& found) {
  struct Offer {
    OddMiddle middle;
    Entity to;
  };
  std::vector<GlobalName> firsts;
  for (const OddMiddle& middle : middles) firsts.push_back({middle.corners[0], -1, -1, -1});
  Mail<Offer> mail;
  for (const IncidentCell& incident : topology.find(0, firsts))
    mail[incident.rank].push_back({middles[incident.question], incident.entity});
  for (const auto& [middle, to] : deliver(mesh.communicator, std::move(mail))) {
    const CellBlock& block = mesh.blocks[to.block];
    const auto corners = std::span(middle.corners).first(middle.count);
    EntityBits vertices = 0;
    int index = 0;
    for (const std::int32_t vertex : block.vertices_of(to.cell)) {
      if (std::find(corners.begin(), corners.end(), mesh.global_vertices[vertex]) != corners.end())
        vertices |= 1U << index;
      ++index;
    }
    if (std::popcount(vertices) != middle.count) continue;
    const EntityBits entity = EntitySlots::of(block.shape).entity_with(vertices);
    found.push_back({middle.set, to.block, to.cell, 0, middle.is_in_set ? entity : 0, middle.is_in_set ? 0 : entity});
  }
}

}  // namespace

const EntitySlots& EntitySlots::of(Shape shape) {
  static const std::vector<EntitySlots> all = [] {
    std::vector<EntitySlots> slots;
    for (int number = 0; number <= static_cast<int>(Shape::pyramid); ++number)
      slots.emplace_back(static_cast<Shape>(number));
    return slots;
  }();
  return all[static_cast<int>(shape)];
}

EntitySlots::EntitySlots(Shape shape) {
  for (int dimension = 0; dimension <= 3; ++dimension) {
    for (const SubEntity& entity : reference_cell(shape).entities[dimension]) {
      EntityBits vertices = 0;
      for (const int vertex : entity.vertices) vertices |= 1U << vertex;
      EntityBits closure = EntityBits{1} << closures_.size();
      for (int lower = 0; lower < first_[dimension]; ++lower)
        if ((closures_[lower] & all_of(0) & ~vertices) == 0) closure |= EntityBits{1} << lower;
      closures_.push_back(closure);
    }
    first_[dimension + 1] = static_cast<int>(closures_.size());
  }
}

EntityBits EntitySlots::entity_with(EntityBits vertices) const {
  for (std::size_t slot = 0; slot < closures_.size(); ++slot)
    if ((closures_[slot] & all_of(0)) == vertices) return EntityBits{1} << slot;
  return 0;
}

EntityBits EntitySlots::whole_entities(EntityBits vertices, EntityBits gaps) const {
  const EntityBits lacking = (all_of(0) & ~vertices) | gaps;
  EntityBits whole = 0;
  for (std::size_t slot = 0; slot < closures_.size(); ++slot)
    if ((closures_[slot] & lacking) == 0) whole |= EntityBits{1} << slot;
  return whole;
}

std::size_t index_among(std::span<const CellInSet> cells, const Entity& entity) {
  const auto is_before = [&](const CellInSet& other) {
    return std::tie(other.block, other.cell) < std::tie(entity.block, entity.cell);
  };
  return std::partition_point(cells.begin(), cells.end(), is_before) - cells.begin();
}

std::vector<CellInSet> cells_in_sets(const Mesh& mesh, const MeshSlice& slice, const NodeDirectory& nodes,
                                     std::span<const OddMiddle> middles, const DistributedTopology& topology) {
  std::vector<NodesOfCell> known = vertices_in_sets(slice, nodes, topology, mesh.communicator);
  add_middles(mesh, middles, topology, known);
  std::sort(known.begin(), known.end(), [](const NodesOfCell& a, const NodesOfCell& b) { return a.key() < b.key(); });
  std::vector<CellInSet> cells;
  for (auto entry = known.begin(); entry != known.end();) {
    NodesOfCell sum = *entry;
    for (; entry != known.end() && entry->key() == sum.key(); ++entry) {
      sum.vertices |= entry->vertices;
      sum.middles |= entry->middles;
      sum.gaps |= entry->gaps;
    }
    const EntityBits whole = EntitySlots::of(mesh.blocks[sum.block].shape).whole_entities(sum.vertices, sum.gaps);
    cells.push_back({sum.set, sum.block, sum.cell, whole, sum.middles, mesh.blocks[sum.block].order > 1});
  }
  return cells;
}

}  // namespace lobatto::slices
