#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "mesh/groups.h"
#include "mesh/read/assemble/set_in_cells.h"

namespace lobatto::slices {
namespace {

/// If the set has adjacent corners of quadratic cells but no mid-side nodes, returns the cells as if they were linear.
std::optional<std::vector<CellInSet>> as_corners_alone(const Mesh& mesh, std::span<const CellInSet> cells) {
  std::vector<CellInSet> linear(cells.begin(), cells.end());
  bool has_gaps = false;
  bool has_middles = false;
  for (CellInSet& cell : linear) {
    const EntitySlots& slots = EntitySlots::of(mesh.blocks[cell.block].shape);
    const EntityBits whole = slots.whole_entities(cell.whole & slots.all_of(0), 0);
    has_middles = has_middles || cell.middles != 0 || (cell.is_quadratic && (cell.whole & slots.all_of(1)) != 0);
    has_gaps = has_gaps || whole != cell.whole;
    cell.whole = whole;
    cell.is_quadratic = false;
  }
  if (mesh.dimension == 1 || !mesh.communicator.any(has_gaps) || mesh.communicator.any(has_middles))
    return std::nullopt;
  return linear;
}

/// Returns at least one group.
std::vector<Group> read_node_set(const Mesh& mesh, const DistributedTopology& topology,
                                 std::span<const Entity> outer_faces, std::span<const CellInSet> cells,
                                 const Group* source, const std::string& name) {
  std::vector<Group> groups = groups_of_set(mesh, topology, outer_faces, cells, source, name);
  if (groups.empty())
    return {unread_group(
        name, {},
        {fmt::format("no cell has a node of the node set {}", in_quotes(name)),
         "Name nodes or faces of the body itself: reference nodes, and what ties them to it, are not supported."})};
  if (const auto linear = as_corners_alone(mesh, cells)) {
    for (Group& group : groups) group.origin.is_extra = true;
    groups.insert(groups.begin(), std::move(groups_of_set(mesh, topology, outer_faces, *linear, source, name).front()));
    groups.front().origin.is_for_loads = true;
  }
  return groups;
}

/// Gives a notice if a load on the set's faces would leave out some of its nodes.
void mention_mixed_set(const std::vector<Group>& groups, const std::string& file) {
  const Group& first = groups.front();
  const auto lower = std::find_if(groups.begin() + 1, groups.end(), [&](const Group& group) {
    return group.has_inner_faces || held_dimension(group) < held_dimension(first);
  });
  if (lower == groups.end() || first.origin.is_for_loads || !first.fault.cause.empty()) return;
  log::notice(
      fmt::format("{}: the node set {} is read as {}, and as {}{} besides. A fixed value holds them all, but a "
                  "load per area acts only on the former.",
                  file, in_quotes(first.name), kind_of_group(first.dimension), lower->has_inner_faces ? "inner " : "",
                  kind_of_group(held_dimension(*lower))));
}

}  // namespace

void add_node_sets(Mesh& mesh, const MeshSlice& slice, const NodeDirectory& nodes, std::span<const OddMiddle> middles,
                   const DistributedTopology& topology, std::span<const Entity> outer_faces) {
  const std::vector<CellInSet> all = cells_in_sets(mesh, slice, nodes, middles, topology);
  std::map<std::pair<std::string, int>, std::size_t> of_elements;
  for (std::size_t i = 0; i < mesh.groups.size(); ++i)
    if (!mesh.groups[i].origin.is_extra) of_elements.try_emplace({mesh.groups[i].name, mesh.groups[i].dimension}, i);
  auto end = all.begin();
  for (int number = 0; number < std::ssize(slice.node_sets); ++number) {
    const MeshSlice::NodeSet& set = slice.node_sets[number];
    const auto first = end;
    end = std::find_if(first, all.end(), [&](const CellInSet& entry) { return entry.set != number; });
    const auto source = of_elements.find({set.made_from.empty() ? set.name : set.made_from, mesh.dimension});
    std::vector<Group> groups =
        read_node_set(mesh, topology, outer_faces, {first, end},
                      source == of_elements.end() ? nullptr : &mesh.groups[source->second], set.name);
    // Gmsh, for one, writes a group both ways. Its elements then serve for the name, and the nodes only for their ID.
    const bool is_taken = !groups.front().origin.is_extra && of_elements.contains({set.name, groups.front().dimension});
    if (is_taken && !set.id) continue;
    for (Group& group : groups) {
      group.name = set.name;
      group.tag = set.tag;
      group.origin.kind = GroupOrigin::Kind::node_set;
      group.origin.id = set.id;
      group.origin.is_extra = group.origin.is_extra || is_taken;
    }
    if (!is_taken) mention_mixed_set(groups, slice.file);
    std::move(groups.begin(), groups.end(), std::back_inserter(mesh.groups));
  }
}

}  // namespace lobatto::slices
