#include <algorithm>

#include "mesh/geometry/vectors.h"
#include "mesh/read/assemble/steps.h"

namespace lobatto::slices {
namespace {

/// A vertex or a face on a side, which is counted as 2 * pair + (0 or 1).
template <class Item>
using OnSide = std::pair<Item, int>;

/// This rank's vertices on the sides, by their global numbers; ascending.
std::vector<OnSide<std::int64_t>> vertices_on_sides(std::span<const MeshSlice::Period* const> periods,
                                                    const NodeDirectory& nodes, const VertexDirectory& directory) {
  std::vector<std::int64_t> numbers;
  std::vector<int> sides;
  for (int side = 0; side < 2 * std::ssize(periods); ++side) {
    const MeshSlice::Period& period = *periods[side / 2];
    for (const auto& pair : period.pairs) numbers.push_back(pair[side % 2]);
    const std::vector<std::int64_t>& unpaired = side % 2 == 0 ? period.copies : period.originals;
    numbers.insert(numbers.end(), unpaired.begin(), unpaired.end());
    sides.resize(numbers.size(), side);
  }
  std::vector<std::array<std::int64_t, 2>> entries;
  for (const Node& node : nodes.find(numbers)) entries.push_back({node.id, sides[entries.size()]});
  std::vector<OnSide<std::int64_t>> vertices;
  for (const auto& [vertex, side] : directory.send_to_ranks_with(entries, [](const auto& entry) { return entry[0]; }))
    vertices.emplace_back(vertex, static_cast<int>(side));
  std::sort(vertices.begin(), vertices.end());
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  return vertices;
}

/// A face is on a side that has all its vertices. Ascending.
std::vector<OnSide<Entity>> faces_on_sides(const Mesh& mesh, std::span<const Entity> outer_faces,
                                           const std::vector<OnSide<std::int64_t>>& vertices) {
  std::vector<OnSide<Entity>> faces;
  for (const Entity& face : outer_faces) {
    const GlobalName corners = global_corners(mesh, mesh.dimension - 1, face);
    for (auto at = std::lower_bound(vertices.begin(), vertices.end(), std::pair(corners[0], 0));
         at != vertices.end() && at->first == corners[0]; ++at) {
      const auto is_on_side = [&](std::int64_t corner) {
        return corner < 0 || std::binary_search(vertices.begin(), vertices.end(), std::pair(corner, at->second));
      };
      if (std::all_of(corners.begin(), corners.end(), is_on_side)) faces.emplace_back(face, at->second);
    }
  }
  return faces;
}

void find_groups_of_sides(const Mesh& mesh, const std::vector<OnSide<Entity>>& faces, std::vector<PairedSide>& sides) {
  std::vector<std::int64_t> keys;
  for (std::int64_t group = 0; group < std::ssize(mesh.groups); ++group) {
    if (mesh.groups[group].dimension != mesh.dimension - 1) continue;
    for (const Entity& member : mesh.groups[group].members)
      for (auto at = std::lower_bound(faces.begin(), faces.end(), std::pair(member, 0));
           at != faces.end() && at->first == member; ++at)
        if (const std::int64_t key = group << 32 | at->second; keys.empty() || keys.back() != key) keys.push_back(key);
  }
  for (const std::int64_t key : distinct_numbers(mesh.communicator, keys))
    sides[key & 0x7fffffff].groups.push_back(static_cast<int>(key >> 32));
}

/// Gives each side its centre, and returns whether it has faces on any rank.
std::vector<bool> find_centres(const Mesh& mesh, std::vector<PairedSide>& sides) {
  std::vector<double> least;  // [side][axis]: the lower bound, and the negative of the upper
  for (const PairedSide& side : sides) {
    BoundingBox box = bounding_box(std::span<const Point>());
    for (const Entity& face : side.faces)
      for (const Point& node : entity_coordinates(mesh, mesh.dimension - 1, face)) enlarge(box, node, node);
    for (int axis = 0; axis < 3; ++axis) least.insert(least.end(), {box.lower[axis], -box.upper[axis]});
  }
  mesh.communicator.reduce(std::span(least), MPI_MIN);
  std::vector<bool> has_faces;
  const double* bounds = least.data();
  for (PairedSide& side : sides) {
    has_faces.push_back(bounds[0] <= -bounds[1]);
    for (int axis = 0; axis < 3; ++axis, bounds += 2) side.centre[axis] = (bounds[0] - bounds[1]) / 2;
  }
  return has_faces;
}

}  // namespace

std::vector<std::array<PairedSide, 2>> paired_sides(const MeshSlice& slice, const NodeDirectory& nodes,
                                                    const Mesh& mesh, const Connections& connections) {
  std::vector<const MeshSlice::Period*> periods;
  std::vector<PairedSide> sides;
  std::vector<int> lists_nodes;
  for (const MeshSlice::Period& period : slice.periods) {
    if (period.dimension != mesh.dimension - 1) continue;
    periods.push_back(&period);
    lists_nodes.push_back(period.pairs.empty() && period.copies.empty() ? 0 : 1);
    for (const int tag : {period.side, period.original_side}) sides.emplace_back().tag = tag;
  }
  mesh.communicator.reduce(std::span(lists_nodes), MPI_MAX);
  const std::vector<OnSide<Entity>> faces = faces_on_sides(
      mesh, connections.outer_faces, vertices_on_sides(periods, nodes, connections.topology.directory()));
  for (const auto& [face, side] : faces) sides[side].faces.push_back(face);
  find_groups_of_sides(mesh, faces, sides);
  const std::vector<bool> has_faces = find_centres(mesh, sides);

  std::vector<std::array<PairedSide, 2>> pairs;
  for (std::size_t side = 0; side < sides.size(); side += 2) {
    const bool is_known = lists_nodes[side / 2] != 0;
    if (is_known && !(has_faces[side] && has_faces[side + 1])) continue;  // the pair only steered the mesher
    for (PairedSide& each : pairs.emplace_back(std::array{std::move(sides[side]), std::move(sides[side + 1])})) {
      each.is_known = is_known;
      if (!is_known) each.faces = connections.outer_faces;
    }
  }
  return pairs;
}

std::vector<Entity> ungrouped_faces(const Mesh& mesh, std::vector<Entity> faces) {
  std::vector<Entity> grouped;
  for (const Group& group : mesh.groups)
    if (group.dimension == mesh.dimension - 1)
      grouped.insert(grouped.end(), group.members.begin(), group.members.end());
  std::sort(grouped.begin(), grouped.end());
  std::erase_if(faces, [&](const Entity& face) { return std::binary_search(grouped.begin(), grouped.end(), face); });
  return faces;
}

}  // namespace lobatto::slices
