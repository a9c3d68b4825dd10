#include "mesh/check/touch/surface.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/large_vector.h"
#include "mesh/check/touch/cell_gauge.h"
#include "mesh/geometry/vectors.h"

namespace lobatto::touch {
namespace {

double extent_of(const Facet& facet) {
  const auto& [a, b, c, d] = facet.corners;
  if (facet.corner_count < 3) return facet.shape == Shape::line ? length_of(difference(b, a)) : 0;
  return length_of(cross(difference(facet.shape == Shape::triangle ? b : d, a), difference(c, b))) / 2;
}

/// Makes the facets of one dimension, for the cells of one block.
class FacetMaker {
 public:
  FacetMaker(const Mesh& mesh, const CellBlock& block, int dimension)
      : mesh_(&mesh),
        dimension_(dimension),
        gauge_(block),
        centres_(centres_of(block.shape, dimension)),
        cell_centre_(reference_centre(block.shape)),
        map_(block.shape, block.order, centres_) {
    for (const SubEntity& entity : reference_cell(block.shape).entities[dimension]) {
      std::array<Point, 2>& axes = axes_.emplace_back();
      for (int axis = 0; axis < dimension; ++axis) axes[axis] = entity_axis(block.shape, entity, axis);
    }
  }

  Facet make(const Entity& entity) const {
    const std::span<const Point> nodes = mesh_->blocks[entity.block].coordinates_of(entity.cell);
    const SubEntity& part = sub_entity(*mesh_, dimension_, entity);
    Facet facet{.shape = part.shape,
                .rank = mesh_->communicator.rank(),
                .entity = entity,
                .vertices = {-1, -1, -1, -1},
                .local_vertices = corners_in(mesh_->blocks[entity.block].vertices_of(entity.cell), part),
                .centre = map_.position(nodes, entity.index),
                .width = gauge_.width(nodes),
                .sag = gauge_.sag(nodes, dimension_, entity.index)};
    for (const int vertex : part.vertices) {
      facet.vertices[facet.corner_count] = mesh_->global_vertices[facet.local_vertices[facet.corner_count]];
      facet.corners[facet.corner_count++] = nodes[gauge_.node_of(vertex)];
    }
    facet.extent = extent_of(facet);
    const Jacobian jacobian = map_.jacobian(nodes, entity.index);
    const auto next_direction = [&](const Point& reference) {
      Point image{};
      for (int axis = 0; axis < 3; ++axis) image = plus_scaled(image, reference[axis], jacobian.tangents[axis]);
      const Point normal = facet.normal_part(image);
      return dot(normal, normal) > 0 ? unit_vector(normal) : Point{};
    };
    for (int axis = 0; axis < dimension_; ++axis) facet.tangents[axis] = next_direction(axes_[entity.index][axis]);
    if (dimension_ < mesh_->dimension) facet.outward = next_direction(difference(centres_[entity.index], cell_centre_));
    return facet;
  }

 private:
  static std::vector<Point> centres_of(Shape shape, int dimension) {
    std::vector<Point> centres;
    for (const SubEntity& entity : reference_cell(shape).entities[dimension])
      centres.push_back(point_in_cell(shape, entity, reference_centre(entity.shape)));
    return centres;
  }

  const Mesh* mesh_;
  int dimension_;
  CellGauge gauge_;
  std::vector<Point> centres_;  ///< [entity], in the reference cell
  Point cell_centre_;
  GeometryMap map_;
  std::vector<std::array<Point, 2>> axes_;  ///< [entity]: its own, in the reference cell
};

std::vector<Entity> all_cells(const Mesh& mesh) {
  std::vector<Entity> cells;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block)
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell) cells.push_back({block, cell, 0});
  return cells;
}

}  // namespace

double Facet::longest_edge() const {
  double longest = 0;
  for (const SubEntity& edge : reference_cell(shape).entities[1])
    longest = std::max(longest, length_of(difference(corners[edge.vertices[0]], corners[edge.vertices[1]])));
  return longest;
}

Point Facet::normal_part(const Point& vector) const {
  return plus_scaled(plus_scaled(vector, -dot(vector, tangents[0]), tangents[0]), -dot(vector, tangents[1]),
                     tangents[1]);
}

Facets::Facets(const Mesh& mesh, const DistributedTopology& topology, int dimension, std::span<const Entity> entities)
    : mesh_(&mesh), dimension_(dimension) {
  mesh.communicator.together([&] {
    std::vector<FacetMaker> makers;
    makers.reserve(mesh.blocks.size());
    for (const CellBlock& block : mesh.blocks) makers.emplace_back(mesh, block, dimension);
    own_ = tabulated<Facet>(std::ssize(entities), 1024,
                            [&](std::int64_t i) { return makers[entities[i].block].make(entities[i]); });
  });
  fetch_ghosts(topology);
  mesh.communicator.together([&] { list_corners(topology); });
}

void Facets::fetch_ghosts(const DistributedTopology& topology) {
  if (mesh_->communicator.size() == 1) return;
  std::vector<Ghost> offered;
  for (const Facet& facet : own_) {
    for (int corner = 0; corner < facet.corner_count; ++corner)
      if (topology.directory().is_shared(facet.local_vertices[corner])) offered.push_back({facet, corner});
  }
  ghosts_ = topology.directory().send_to_ranks_with(offered, [](const Ghost& g) { return g.facet.vertices[g.corner]; });
  std::erase_if(ghosts_, [&](const Ghost& ghost) { return ghost.facet.rank == mesh_->communicator.rank(); });
}

void Facets::list_corners(const DistributedTopology& topology) {
  const auto for_each_corner = [&](const auto& visit) {
    for (const Facet& facet : own_) {
      for (int corner = 0; corner < facet.corner_count; ++corner)
        visit(facet.local_vertices[corner], Corner{&facet, corner});
    }
    for (const auto& [facet, corner] : ghosts_)
      visit(topology.local_vertex(facet.vertices[corner]), Corner{&facet, corner});
  };
  offsets_.resize(mesh_->global_vertices.size() + 2);
  for_each_corner([&](std::int32_t vertex, const Corner&) { ++offsets_[vertex + 2]; });
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  corners_.resize(offsets_.back());
  for_each_corner([&](std::int32_t vertex, const Corner& corner) { corners_[offsets_[vertex + 1]++] = corner; });
}

Surface::Surface(const Mesh& mesh, const DistributedTopology& topology, std::span<const Entity> outer_faces)
    : mesh_(&mesh), topology_(&topology), outer_faces_(mesh, topology, mesh.dimension - 1, outer_faces) {
  if (mesh.dimension < mesh.space_dimension) cells_.emplace(mesh, topology, mesh.dimension, all_cells(mesh));
  const std::vector<double> widths = widths_at_vertices();
  const auto by_rank = [](const Facets::Corner& a, const Facets::Corner& b) { return a.facet->rank < b.facet->rank; };
  for (std::int32_t vertex = 0; vertex < std::ssize(widths); ++vertex) {
    const std::span<const Facets::Corner> corners = facets().around(vertex);
    const auto first = std::min_element(corners.begin(), corners.end(), by_rank);
    if (first != corners.end() && first->facet->rank == mesh.communicator.rank())
      vertices_.push_back({mesh.global_vertices[vertex], vertex, first->facet->corners[first->index], widths[vertex]});
  }
}

std::vector<double> Surface::widths_at_vertices() const {
  const auto is_on_surface = [&](std::int32_t vertex) { return !facets().around(vertex).empty(); };
  std::vector<double> widths(mesh_->global_vertices.size(), std::numeric_limits<double>::infinity());
  for (const CellBlock& block : mesh_->blocks) {
    const CellGauge gauge(block);
    const auto of_cells = tabulated<double>(block.count, 2048, [&](std::int64_t index) {
      const auto cell = static_cast<int>(index);
      return std::ranges::any_of(block.vertices_of(cell), is_on_surface) ? gauge.width(block.coordinates_of(cell))
                                                                         : std::numeric_limits<double>::infinity();
    });
    for (int cell = 0; cell < block.count; ++cell)
      for (const std::int32_t vertex : block.vertices_of(cell))
        widths[vertex] = std::min(widths[vertex], of_cells[cell]);
  }
  struct Width {
    std::int64_t vertex;
    double width;
  };
  std::vector<Width> shared;
  for (std::int32_t vertex = 0; vertex < std::ssize(widths); ++vertex)
    if (topology_->directory().is_shared(vertex) && is_on_surface(vertex))
      shared.push_back({mesh_->global_vertices[vertex], widths[vertex]});
  for (const Width& other :
       topology_->directory().send_to_ranks_with(shared, [](const Width& w) { return w.vertex; })) {
    double& width = widths[topology_->local_vertex(other.vertex)];
    width = std::min(width, other.width);
  }
  return widths;
}

std::vector<std::int64_t> Surface::vertices_of(std::span<const Entity> faces) const {
  std::vector<std::int64_t> vertices;
  for (const Entity& face : faces)
    for (const std::int64_t vertex : global_corners(*mesh_, mesh_->dimension - 1, face))
      if (vertex >= 0) vertices.push_back(vertex);
  return vertices;
}

std::vector<bool> Surface::marked(const std::vector<std::int64_t>& vertices) const {
  std::vector<bool> marks(mesh_->global_vertices.size());
  for (const std::int64_t vertex : topology_->directory().send_to_ranks_with(vertices, std::identity()))
    marks[topology_->local_vertex(vertex)] = true;
  return marks;
}

}  // namespace lobatto::touch
