#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "mesh/groups.h"
#include "mesh/slice/steps.h"

namespace lobatto::slices {
namespace {

/// The vertices of a cell that are in a node set.
struct CornersInSet {
  int set = 0;
  int block = 0;
  int cell = 0;
  unsigned corners = 0;  ///< a bit for each
};

/// By set, block and cell.
std::vector<CornersInSet> corners_in_sets(const Mesh& mesh, const MeshSlice& slice, const NodeDirectory& nodes,
                                          const SpreadTopology& topology) {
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
  Mail<CornersInSet> mail;
  for (const Holder& holder : topology.find(0, vertices))
    mail[holder.rank].push_back(
        {sets[holder.question], holder.entity.block, holder.entity.cell, 1U << holder.entity.index});
  std::vector<CornersInSet> single = deliver(mesh.communicator, std::move(mail));
  const auto key = [](const CornersInSet& entry) { return std::tie(entry.set, entry.block, entry.cell); };
  std::sort(single.begin(), single.end(),
            [&](const CornersInSet& a, const CornersInSet& b) { return key(a) < key(b); });
  std::vector<CornersInSet> merged;
  for (const CornersInSet& entry : single) {
    if (merged.empty() || key(merged.back()) != key(entry)) merged.push_back(entry);
    merged.back().corners |= entry.corners;
  }
  return merged;
}

/// Looks for what a node set stands for. Each rank has the sets' vertices in its own cells.
class NodeSetWidener {
 public:
  NodeSetWidener(const Mesh& mesh, const SpreadTopology& topology, std::span<const Entity> outer_faces)
      : mesh_(mesh), topology_(topology), outer_faces_(outer_faces) {}

  /// With no members on any rank if the set has no vertex. Collective.
  Group group_of(std::span<const CornersInSet> cells) const {
    Group group;
    group.dimension = mesh_.dimension - 1;
    group.members = entities_within(cells, group.dimension);
    std::erase_if(group.members, [&](const Entity& face) { return !is_outer(face); });
    if (mesh_.communicator.any(!group.members.empty())) return group;
    for (;; --group.dimension) {
      group.members = each_once(entities_within(cells, group.dimension), group.dimension);
      const bool has_some = mesh_.communicator.any(!group.members.empty());
      group.has_inner_faces = has_some && group.dimension == mesh_.dimension - 1;
      if (has_some || group.dimension == 0) return group;
    }
  }

  /// Whether some vertex of the set lies on the outside of the mesh, but not on the group. Collective.
  bool leaves_some_out(std::span<const CornersInSet> cells, const Group& group) const {
    struct Sighting {
      std::int64_t vertex;
      bool in_group;
    };
    Mail<Sighting> mail;
    const auto add = [&](int dimension, const Entity& entity, unsigned corners, bool in_group) {
      for (const int corner : sub_entity(mesh_, dimension, entity).vertices) {
        const std::int64_t vertex = mesh_.global_vertices[mesh_.blocks[entity.block].vertices_of(entity.cell)[corner]];
        if ((corners >> corner & 1) != 0) mail[home_rank(vertex, mesh_.communicator)].push_back({vertex, in_group});
      }
    };
    for (const Entity& member : group.members) add(group.dimension, member, ~0U, true);
    for (const CornersInSet& entry : cells)
      for (auto face = std::lower_bound(outer_faces_.begin(), outer_faces_.end(), Entity{entry.block, entry.cell});
           face != outer_faces_.end() && face->block == entry.block && face->cell == entry.cell; ++face)
        add(mesh_.dimension - 1, *face, entry.corners, false);
    const std::vector<Sighting> sightings = deliver(mesh_.communicator, std::move(mail));
    NumberIndex covered;
    for (const Sighting& sighting : sightings)
      if (sighting.in_group) covered.add(sighting.vertex);
    const auto is_left_out = [&](const Sighting& sighting) { return covered.find(sighting.vertex) < 0; };
    return mesh_.communicator.any(std::any_of(sightings.begin(), sightings.end(), is_left_out));
  }

 private:
  bool is_outer(const Entity& face) const { return std::binary_search(outer_faces_.begin(), outer_faces_.end(), face); }

  std::vector<Entity> entities_within(std::span<const CornersInSet> cells, int dimension) const {
    std::vector<Entity> found;
    for (const CornersInSet& entry : cells) {
      const auto has = [&](int corner) { return (entry.corners >> corner & 1) != 0; };
      int index = 0;
      for (const SubEntity& entity : reference_cell(mesh_.blocks[entry.block].shape).entities[dimension]) {
        if (std::all_of(entity.vertices.begin(), entity.vertices.end(), has))
          found.push_back({entry.block, entry.cell, index});
        ++index;
      }
    }
    return found;
  }

  /// Every cell that has an entity has found it, and the first keeps it.
  std::vector<Entity> each_once(const std::vector<Entity>& entities, int dimension) const {
    std::vector<GlobalName> names(entities.size());
    for (std::size_t i = 0; i < entities.size(); ++i) names[i] = global_corners(mesh_, dimension, entities[i]);
    std::vector<Entity> kept;
    int last = -1;
    for (const Holder& holder : topology_.find(dimension, names))
      if (std::exchange(last, holder.question) != holder.question && holder.rank == mesh_.communicator.rank() &&
          holder.entity == entities[holder.question])
        kept.push_back(holder.entity);
    return kept;
  }

  const Mesh& mesh_;
  const SpreadTopology& topology_;
  std::span<const Entity> outer_faces_;
};

}  // namespace

void add_node_sets(Mesh& mesh, const MeshSlice& slice, const NodeDirectory& nodes, const SpreadTopology& topology,
                   std::span<const Entity> outer_faces) {
  const std::vector<CornersInSet> all = corners_in_sets(mesh, slice, nodes, topology);
  const NodeSetWidener widener(mesh, topology, outer_faces);
  std::set<std::pair<std::string, int>> taken;
  for (const Group& group : mesh.groups) taken.emplace(group.name, group.dimension);
  auto end = all.begin();
  for (int set = 0; set < std::ssize(slice.node_sets); ++set) {
    const auto first = end;
    end = std::find_if(first, all.end(), [&](const CornersInSet& entry) { return entry.set != set; });
    Group group = widener.group_of({first, end});
    group.name = slice.node_sets[set].name;
    // Gmsh, for one, writes a group both ways, and its elements say more exactly what is meant.
    if (mesh.communicator.all(group.members.empty()) || !taken.emplace(group.name, group.dimension).second) continue;
    group.tag = slice.node_sets[set].tag;
    if (widener.leaves_some_out({first, end}, group))
      log::notice(
          fmt::format("{}: the node set {} is read as {}, which leave out some of its nodes. To use those, put "
                      "them in a set of their own.",
                      slice.file, in_quotes(group.name), kind_of_group(group.dimension)));
    mesh.groups.push_back(std::move(group));
  }
}

}  // namespace lobatto::slices
