#include "mesh/gmsh/links.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "mesh/vectors.h"

namespace lobatto::gmsh {
namespace {

void add_closure(const Contents& contents, const Label& label, std::set<Label>& closure) {
  const auto entity = contents.model.find(label);
  if (entity == contents.model.end() || !closure.insert(label).second) return;
  for (const int tag : entity->second.bounds) add_closure(contents, {label.first - 1, tag}, closure);
}

/// The nodes on an entity of the geometry, its rim included, that are vertices of cells.
std::vector<std::size_t> vertex_nodes(const Contents& contents, const Cells& cells, const Label& label) {
  std::set<Label> closure;
  add_closure(contents, label, closure);
  std::vector<std::size_t> nodes;
  for (const Label& part : closure)
    for (const auto& [first, end] : contents.model.at(part).node_runs)
      for (std::size_t node = first; node < end; ++node)
        if (cells.vertex_of_node[node] >= 0) nodes.push_back(node);
  return nodes;
}

/// Finds which of some points lies at a place, by their heights along a direction that no mesh is aligned with.
class PointFinder {
 public:
  explicit PointFinder(std::vector<Point> points) : points_(std::move(points)) {
    const BoundingBox box = bounding_box(points_);
    tolerance_ = 1e-7 * length_of(difference(box.upper, box.lower)) + 1e-13 * length_of(box.upper);
    for (std::size_t point = 0; point < points_.size(); ++point) heights_.emplace_back(height(points_[point]), point);
    std::sort(heights_.begin(), heights_.end());
  }

  std::optional<std::size_t> find(const Point& place) const {
    std::optional<std::size_t> nearest;
    double least = tolerance_;
    auto at = std::lower_bound(heights_.begin(), heights_.end(), Height{height(place) - tolerance_, 0});
    for (; at != heights_.end() && at->first <= height(place) + tolerance_; ++at) {
      const double distance = length_of(difference(points_[at->second], place));
      if (distance > least) continue;
      least = distance;
      nearest = at->second;
    }
    return nearest;
  }

 private:
  using Height = std::pair<double, std::size_t>;

  static double height(const Point& point) { return dot(point, {0.4142135, 0.7320508, 0.5355339}); }

  std::vector<Point> points_;
  std::vector<Height> heights_;
  double tolerance_ = 0;
};

/// Some builds of Gmsh, Debian's among them, list no nodes for a structured surface: only its transform.
void pair_by_transform(const Contents& contents, const Cells& cells, const Link& link, VertexPairing& pairing) {
  const std::vector<std::size_t> copies = vertex_nodes(contents, cells, {link.dimension, link.entity});
  const std::vector<std::size_t> originals = vertex_nodes(contents, cells, {link.dimension, link.original});
  if (link.transform.size() != 16 || copies.empty())
    throw input_error(pairing.place, fmt::format("$Periodic lists no nodes for side {}", link.entity),
                      "Save the mesh unpartitioned and as version 4.1, which tells enough to find them.");
  std::vector<Point> points(copies.size());
  std::transform(copies.begin(), copies.end(), points.begin(), [&](std::size_t node) { return contents.points[node]; });
  const PointFinder finder(std::move(points));
  for (const std::size_t original : originals) {
    Point image{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double* row = &link.transform[4 * axis];
      image[axis] = dot({row[0], row[1], row[2]}, contents.points[original]) + row[3];
    }
    if (const std::optional<std::size_t> copy = finder.find(image))
      pairing.vertices.push_back({cells.vertex_of_node[copies[*copy]], cells.vertex_of_node[original]});
  }
  if (pairing.vertices.size() != copies.size() || copies.size() != originals.size())
    throw input_error(pairing.place,
                      fmt::format("the nodes of the periodic sides {} and {} do not match", link.entity, link.original),
                      "Mesh both sides alike, with the same spacing in the same direction.");
}

}  // namespace

std::vector<VertexPairing> pairings_of(const Contents& contents, const Cells& cells) {
  const auto vertex_of = [&](std::int64_t node) { return node < 0 ? -1 : cells.vertex_of_node[node]; };
  std::vector<VertexPairing> pairings;
  for (const Link& link : contents.links) {
    if (link.dimension != cells.mesh.dimension - 1) continue;
    VertexPairing& pairing = pairings.emplace_back();
    pairing.place = {contents.file, link.line};
    if (link.nodes.empty()) pair_by_transform(contents, cells, link, pairing);
    for (const auto& [copy, original] : link.nodes)
      if (vertex_of(copy) >= 0 && vertex_of(original) >= 0)
        pairing.vertices.push_back({vertex_of(copy), vertex_of(original)});
  }
  return pairings;
}

}  // namespace lobatto::gmsh
