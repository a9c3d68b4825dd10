#include <fmt/core.h>

#include <algorithm>

#include "mesh/geometry/vectors.h"
#include "mesh/read/assemble/steps.h"

namespace lobatto::slices {
namespace {

/// The nodes with these numbers; those that are absent, or no cell's vertex, get the id -1.
std::vector<Node> vertex_nodes(const std::vector<std::int64_t>& numbers, const NodeDirectory& nodes,
                               const VertexDirectory& vertices) {
  std::vector<Node> found = nodes.find(numbers);
  std::vector<std::int64_t> ids(found.size());
  std::transform(found.begin(), found.end(), ids.begin(), [](const Node& node) { return node.id; });
  const std::vector<char> is_vertex = vertices.contains(ids);
  for (std::size_t i = 0; i < found.size(); ++i)
    if (is_vertex[i] == 0) found[i].id = -1;
  return found;
}

/// Each of all ranks' nodes on one rank, without those that have no id.
std::vector<Node> distinct_nodes(const std::vector<Node>& nodes, const Communicator& communicator) {
  Mail<Node> mail;
  for (const Node& node : nodes)
    if (node.id >= 0) mail[home_rank(node.id, communicator)].push_back(node);
  NumberIndex seen;
  std::vector<Node> distinct;
  for (const Node& node : deliver(communicator, std::move(mail)))
    if (seen.add(node.id) == std::ssize(distinct)) distinct.push_back(node);
  return distinct;
}

/// Finds the node, on any rank, that lies at a given point. Nodes are sorted by their height along an oblique
/// direction, with which no mesh is aligned, and each rank keeps one range of heights.
class NodeFinder {
 public:
  NodeFinder(const std::vector<Node>& nodes, const Communicator& communicator) : ranks_(communicator.size()) {
    const BoundingBox box = bounds_of(nodes, communicator);
    tolerance_ = 1e-7 * length_of(difference(box.upper, box.lower)) + 1e-13 * length_of(box.upper);
    lowest_ = height(box.lower);
    highest_ = height(box.upper);
    Mail<Node> mail;
    for (const Node& node : nodes)
      for (int rank = layer(height(node.point) - tolerance_); rank <= layer(height(node.point) + tolerance_); ++rank)
        mail[rank].push_back(node);
    nodes_ = deliver(communicator, std::move(mail));
    std::sort(nodes_.begin(), nodes_.end(),
              [](const Node& a, const Node& b) { return height(a.point) < height(b.point); });
  }

  int rank_for(const Point& place) const { return layer(height(place)); }

  /// On that rank: the id of the nearest node, or -1 if none is near.
  std::int64_t find(const Point& place) const {
    std::int64_t nearest = -1;
    double least = tolerance_;
    auto at = std::partition_point(nodes_.begin(), nodes_.end(),
                                   [&](const Node& node) { return height(node.point) < height(place) - tolerance_; });
    for (; at != nodes_.end() && height(at->point) <= height(place) + tolerance_; ++at) {
      const double distance = length_of(difference(at->point, place));
      if (distance > least) continue;
      least = distance;
      nearest = at->id;
    }
    return nearest;
  }

 private:
  static double height(const Point& point) { return dot(point, {0.4142135, 0.7320508, 0.5355339}); }

  int layer(double at) const {
    const double fraction = highest_ > lowest_ ? (at - lowest_) / (highest_ - lowest_) : 0;
    return fraction > 0 ? static_cast<int>(std::min(fraction * ranks_, ranks_ - 1.0)) : 0;
  }

  int ranks_;
  std::vector<Node> nodes_;
  double tolerance_ = 0, lowest_ = 0, highest_ = 0;
};

/// Some builds of Gmsh, Debian's among them, list no nodes for a structured surface: only its transform.
void pair_by_transform(const MeshSlice::Period& period, std::vector<Node> copies, std::vector<Node> originals,
                       const Communicator& communicator, VertexPairing& pairing) {
  const auto total = [&](const auto& list) { return communicator.sum(std::int64_t{std::ssize(list)}); };
  for (std::vector<Node>* side : {&copies, &originals}) *side = distinct_nodes(*side, communicator);
  const std::int64_t count = total(copies);
  if (period.transform.size() != 16 || count == 0)
    throw input_error(pairing.place, fmt::format("$Periodic lists no nodes for side {}", period.side),
                      "Save the mesh unpartitioned and as version 4.1, which tells enough to find them.");
  const NodeFinder finder(copies, communicator);
  Mail<Node> images;
  for (const Node& original : originals) {
    Node image{original.id, {}};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double* row = &period.transform[4 * axis];
      image.point[axis] = dot({row[0], row[1], row[2]}, original.point) + row[3];
    }
    images[finder.rank_for(image.point)].push_back(image);
  }
  for (const Node& image : deliver(communicator, std::move(images)))
    if (const std::int64_t copy = finder.find(image.point); copy >= 0) pairing.vertices.push_back({copy, image.id});
  if (total(pairing.vertices) != count || total(originals) != count)
    throw input_error(
        pairing.place,
        fmt::format("the nodes of the periodic sides {} and {} do not match", period.side, period.original_side),
        "Mesh both sides alike, with the same spacing in the same direction.");
}

}  // namespace

std::vector<VertexPairing> pairings_of(const MeshSlice& slice, const NodeDirectory& nodes, const Mesh& mesh,
                                       const VertexDirectory& vertices) {
  std::vector<VertexPairing> pairings;
  for (const MeshSlice::Period& period : slice.periods) {
    if (period.dimension != mesh.dimension - 1) continue;
    VertexPairing& pairing = pairings.emplace_back();
    pairing.place = {slice.file, period.line};
    if (mesh.communicator.all(period.pairs.empty())) {
      std::vector<Node> copies = vertex_nodes(period.copies, nodes, vertices);
      pair_by_transform(period, std::move(copies), vertex_nodes(period.originals, nodes, vertices), mesh.communicator,
                        pairing);
      continue;
    }
    std::vector<std::int64_t> numbers;
    for (const auto& pair : period.pairs) numbers.insert(numbers.end(), pair.begin(), pair.end());
    const std::vector<Node> found = vertex_nodes(numbers, nodes, vertices);
    for (std::size_t i = 0; i < found.size(); i += 2)
      if (found[i].id >= 0 && found[i + 1].id >= 0) pairing.vertices.push_back({found[i].id, found[i + 1].id});
  }
  return pairings;
}

}  // namespace lobatto::slices
