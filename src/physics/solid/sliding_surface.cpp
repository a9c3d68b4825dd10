#include "physics/solid/sliding_surface.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/exchange.h"
#include "mesh/geometry/vectors.h"
#include "model/sampling/face_normals.h"
#include "physics/solid/symmetry_planes.h"

namespace lobatto {
namespace {

/// One face's own normal at a node of the geometry.
struct FacetNormal {
  std::int32_t node = 0;
  Point normal{};
  double weight = 0;
};

/// Of a list that ascends by node.
template <class Item>
std::span<const Item> items_of_node(const std::vector<Item>& items, std::int32_t node) {
  return {std::ranges::lower_bound(items, node, {}, &Item::node),
          std::ranges::upper_bound(items, node, {}, &Item::node)};
}

/// Adds the items that other ranks have for this rank's nodes, and sorts all in an order that no rank decides.
template <class Item>
void share_normals(const Space& space, double Item::*number, std::vector<Item>& items) {
  const auto sort = [&] {
    std::ranges::sort(items, {}, [&](const Item& item) { return std::tie(item.node, item.normal, item.*number); });
  };
  sort();
  // On its way, an item names its node by its place in the list that the two ranks have in common.
  const HaloPlan& halo = space.halo;
  Mail<Item> mail;
  for (std::size_t neighbour = 0; neighbour < halo.ranks.size(); ++neighbour)
    for (int entry = halo.offsets[neighbour]; entry < halo.offsets[neighbour + 1]; ++entry)
      for (const Item& item : items_of_node(items, halo.nodes[entry]))
        mail[halo.ranks[neighbour]].emplace_back(item).node = entry - halo.offsets[neighbour];
  for (const auto& [rank, received] : exchange_mail(space.mesh->communicator, std::move(mail))) {
    const int first = halo.offsets[std::ranges::lower_bound(halo.ranks, rank) - halo.ranks.begin()];
    for (const Item& item : received) items.emplace_back(item).node = halo.nodes[first + item.node];
  }
  sort();
}

/// The weight of a flat face's normal at one of its corners. With these, the mean is exact on a circle or a sphere,
/// however uneven the faces (N. Max, Journal of Graphics Tools 4, 1999).
double corner_weight(std::span<const Point> corners, std::size_t corner) {
  const auto edge_to = [&](std::size_t other) { return difference(corners[other], corners[corner]); };
  if (corners.size() == 2) return 1 / length_of(edge_to(1 - corner));
  const bool is_triangle = corners.size() == 3;
  const Point a = edge_to(is_triangle ? (corner + 1) % 3 : corner ^ 1U);
  const Point b = edge_to(is_triangle ? (corner + 2) % 3 : corner ^ 2U);
  return length_of(cross(a, b)) / dot(a, a) / dot(b, b);
}

/// The mean of those normals at a node that are joined to `own` by a chain of small angles.
Point smooth_normal(std::span<const FacetNormal> at_node, const Point& own) {
  std::vector<Point> reached{own};
  std::vector<bool> is_joined(at_node.size());
  for (std::size_t next = 0; next < reached.size(); ++next)
    for (std::size_t i = 0; i < at_node.size(); ++i)
      if (!is_joined[i] && dot(at_node[i].normal, reached[next]) > cosine_of_facets) {
        is_joined[i] = true;
        reached.push_back(at_node[i].normal);
      }
  Point sum{};
  for (std::size_t i = 0; i < at_node.size(); ++i)
    if (is_joined[i]) sum = plus_scaled(sum, at_node[i].weight, at_node[i].normal);
  return std::isnormal(length_of(sum)) ? unit_vector(sum) : own;
}

/// The error of a curved face's normals, from the angle through which they turn. The factor is that of a parabola
/// through three points of a circle.
double curving_error(std::span<const Point> normals) {
  double turn = 0;
  for (const Point& a : normals)
    for (const Point& b : normals) turn = std::max(turn, length_of(difference(a, b)));
  return 0.05 * turn * turn * turn;
}

/// `basis` has a value for each of the face's normals.
Point interpolated_normal(const SlidingSurface::Face& face, const double* basis) {
  Point sum{};
  for (const Point& normal : face.normals) sum = plus_scaled(sum, *basis++, normal);
  return unit_vector(sum);
}

bool has_blunt_edge(const Point& smooth, std::span<const FacetNormal> at_node) {
  return std::ranges::any_of(at_node, [&](const FacetNormal& other) { return is_blunt_edge(smooth, other.normal); });
}

}  // namespace

SlidingSurface::SlidingSurface(const Mesh& mesh, std::span<const Entity> faces, Periods periods)
    : mesh_(&mesh), entities_(faces.begin(), faces.end()), faces_(faces.size()) {
  for (const CellBlock& block : mesh.blocks) order_ = std::max(order_, block.order);
  const Space space = make_split_space(mesh, order_, {}, periods).space;
  const std::vector<Batch> batches = batches_of(mesh, mesh.dimension - 1, faces);
  std::vector<FacetNormal> facets;
  for (const Batch& batch : batches) {
    const ClosureNodes nodes(batch, space);
    std::vector<Point> points = nodes.element().nodes();
    MappedPoints map(batch, points);
    points.push_back(reference_centre(batch.entity().shape));
    FaceNormals normals_on(batch, points);
    for (const int cell : batch.cells) {
      const std::span<const Point> positions = map.positions(cell), normals = normals_on(cell);
      Face& face = faces_[index_of({batch.block, cell, batch.index})];
      face = {{batch.block, cell, batch.index}, {positions.begin(), positions.end()}, {}};
      for (int node = 0; node < nodes.size(); ++node) {
        // Where the cell has collapsed it has no normal, and takes that of the face's centre.
        const bool is_sound = dot(normals[node], normals.back()) > 0.1;
        const double weight = order_ == 1 ? corner_weight(positions, node) : 1;
        face.normals.push_back(is_sound ? normals[node] : normals.back());
        facets.push_back({nodes(cell, node), face.normals.back(), is_sound && std::isfinite(weight) ? weight : 0});
      }
      face.doubt = curving_error(face.normals);
    }
  }
  share_normals(space, &FacetNormal::weight, facets);

  for (const Batch& batch : batches) {
    const ClosureNodes nodes(batch, space);
    for (const int cell : batch.cells) {
      Face& face = faces_[index_of({batch.block, cell, batch.index})];
      for (int node = 0; node < nodes.size(); ++node) {
        const std::span<const FacetNormal> at_node = items_of_node(facets, nodes(cell, node));
        const Point smooth = smooth_normal(at_node, face.normals[node]);
        face.doubt = std::max(face.doubt, length_of(difference(smooth, face.normals[node])));
        face.normals[node] = smooth;
        has_blunt_edges_ = has_blunt_edges_ || (order_ == 1 && has_blunt_edge(smooth, at_node));
      }
    }
  }
  has_blunt_edges_ = mesh.communicator.any(has_blunt_edges_);
}

std::size_t SlidingSurface::index_of(const Entity& face) const {
  return std::ranges::lower_bound(entities_, face) - entities_.begin();
}

Point SlidingSurface::normal_at(const Entity& face, int degree, int node) const {
  const Shape shape = sub_entity(*mesh_, mesh_->dimension - 1, face).shape;
  const Point& point = lagrange_element(shape, degree).nodes()[node];
  return interpolated_normal(faces_[index_of(face)],
                             lagrange_element(shape, order_).tabulate({&point, 1}).values.data());
}

std::vector<SlidingSurface::NodeNormal> SlidingSurface::normals_at(const Space& space) const {
  std::vector<NodeNormal> found;
  for (const Batch& batch : batches_of(*mesh_, mesh_->dimension - 1, entities_)) {
    const ClosureNodes nodes(batch, space);
    const std::vector<double> basis =
        lagrange_element(batch.entity().shape, order_).tabulate(nodes.element().nodes()).values;
    for (const int cell : batch.cells) {
      const Face& face = faces_[index_of({batch.block, cell, batch.index})];
      for (int node = 0; node < nodes.size(); ++node)
        found.push_back({nodes(cell, node), interpolated_normal(face, &basis[node * face.normals.size()]), face.doubt});
    }
  }
  share_normals(space, &NodeNormal::doubt, found);
  return found;
}

}  // namespace lobatto
