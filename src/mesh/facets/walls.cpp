#include "mesh/facets/walls.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "mesh/geometry/vectors.h"

namespace lobatto::walls {
namespace {

Point image_of(const Jacobian& jacobian, const Point& reference) {
  return plus_scaled(plus_scaled({}, reference[0], jacobian.tangents[0]), reference[1], jacobian.tangents[1]);
}

/// Measures one face of the reference cell, or the cell itself, in any cell of a block.
class PieceGauge {
 public:
  PieceGauge(const CellBlock& block, int dimension, int index)
      : block_(&block),
        entity_(&reference_cell(block.shape).entities[dimension][index]),
        nodes_(&lagrange_element(block.shape, block.order).closure(dimension, index)),
        points_(middles_and_centre(entity_->shape)),
        map_(entity_->shape, block.order, points_),
        is_face_(dimension < dimension_of(block.shape)) {
    for (int vertex = 0; vertex < std::ssize(reference_cell(block.shape).vertices); ++vertex)
      vertex_nodes_.push_back(lagrange_element(block.shape, block.order).closure(0, vertex)[0]);
    for (const SubEntity& side : reference_cell(entity_->shape).entities[dimension - 1])
      along_.push_back(dimension == 2 ? entity_axis(entity_->shape, side, 0) : Point{});
  }

  Piece measure(int cell, std::vector<Point>& nodes) const {
    const std::span<const Point> of_cell = block_->coordinates_of(cell);
    nodes.clear();
    for (const int node : *nodes_) nodes.push_back(of_cell[node]);
    Piece piece{
        .shape = entity_->shape, .order = block_->order, .vertices = corners_in(block_->vertices_of(cell), *entity_)};
    const Jacobian at_centre = map_.jacobian(nodes, piece.side_count());
    piece.measure = at_centre.density() * (piece.shape == Shape::triangle ? 0.5 : 1);
    const std::array<Point, 3> inverse = at_centre.inverse();
    const auto normal_part = [&](const Point& vector) {
      return difference(vector, image_of(at_centre, {dot(inverse[0], vector), dot(inverse[1], vector), 0}));
    };
    for (int side = 0; side < piece.side_count(); ++side) {
      piece.sides[side] = measure_side(piece, nodes, side);
      piece.turning = std::fmax(piece.turning, length_of(normal_part(piece.sides[side].conormal)));
    }
    WallFacet& facet = piece.facet;
    facet.source_id = block_->source_ids[cell];
    facet.centre = map_.position(nodes, piece.side_count());
    for (const int vertex : entity_->vertices)
      facet.radius = std::max(facet.radius, length_of(difference(of_cell[vertex_nodes_[vertex]], facet.centre)));
    if (!is_face_) return piece;
    const Point to_cell = normal_part(into_cell(of_cell));
    piece.depth = length_of(to_cell);
    facet.inward = unit_vector(to_cell);
    return piece;
  }

 private:
  static std::vector<Point> middles_and_centre(Shape shape) {
    std::vector<Point> points;
    for (const SubEntity& side : reference_cell(shape).entities[dimension_of(shape) - 1])
      points.push_back(point_in_cell(shape, side, reference_centre(side.shape)));
    points.push_back(reference_centre(shape));
    return points;
  }

  Side measure_side(const Piece& piece, std::span<const Point> nodes, int side) const {
    const Jacobian jacobian = map_.jacobian(nodes, side);
    const Point out = image_of(jacobian, difference(points_[side], points_.back()));
    if (piece.shape == Shape::line) return {unit_vector(out), piece.measure};
    const Point along = image_of(jacobian, along_[side]);
    return {unit_vector(plus_scaled(out, -dot(out, along) / dot(along, along), along)),
            (piece.shape == Shape::triangle ? 2 : 1) * piece.measure / length_of(along)};
  }

  /// From the mean of the face's vertices to that of the cell's.
  Point into_cell(std::span<const Point> of_cell) const {
    Point sum{};
    for (const int node : vertex_nodes_)
      sum = plus_scaled(sum, 1.0 / static_cast<double>(vertex_nodes_.size()), difference(of_cell[node], of_cell[0]));
    for (const int vertex : entity_->vertices)
      sum = plus_scaled(sum, -1.0 / static_cast<double>(entity_->vertices.size()),
                        difference(of_cell[vertex_nodes_[vertex]], of_cell[0]));
    return sum;
  }

  const CellBlock* block_;
  const SubEntity* entity_;
  const std::vector<int>* nodes_;  ///< the cell's that lie on the entity
  std::vector<Point> points_;      ///< in the entity's reference cell: the middle of each side, and then its centre
  GeometryMap map_;
  bool is_face_;
  std::vector<int> vertex_nodes_;
  std::vector<Point> along_;  ///< [side]
};

std::vector<Piece> measure_pieces(const Mesh& mesh, int dimension, std::span<const Entity> entities) {
  std::vector<std::vector<PieceGauge>> gauges;
  for (const CellBlock& block : mesh.blocks) {
    gauges.emplace_back();
    for (int index = 0; index < std::ssize(reference_cell(block.shape).entities[dimension]); ++index)
      gauges.back().emplace_back(block, dimension, index);
  }
  std::vector<Piece> pieces = unfilled_vector<Piece>(entities.size());
  for_each_range(std::ssize(entities), 1024, [&](std::int64_t begin, std::int64_t end) {
    std::vector<Point> nodes;
    for (std::int64_t i = begin; i < end; ++i)
      pieces[i] = gauges[entities[i].block][entities[i].index].measure(entities[i].cell, nodes);
  });
  return pieces;
}

/// [block][cell]: a positive number that stands for the groups which the cell is in. Empty if all cells are in the
/// same ones. Collective.
std::vector<std::vector<int>> regions_of_cells(const Mesh& mesh) {
  const auto divides = [&](const Group& group) {
    return group.dimension == mesh.dimension && std::ssize(group.members) < local_cell_count(mesh);
  };
  if (!mesh.communicator.any(std::ranges::any_of(mesh.groups, divides))) return {};
  std::vector<std::vector<int>> regions;
  for (const CellBlock& block : mesh.blocks) regions.emplace_back(block.count, 1);
  for (std::int64_t group = 0; group < std::ssize(mesh.groups); ++group) {
    if (mesh.groups[group].dimension != mesh.dimension) continue;
    for (const Entity& cell : mesh.groups[group].members) {
      int& region = regions[cell.block][cell.cell];
      region = 1 + static_cast<int>((region * std::int64_t{16807} + group) % (std::numeric_limits<int>::max() - 1));
    }
  }
  return regions;
}

/// The faces whose vertices all have cells of several regions. Collective.
std::vector<Entity> faces_among_regions(const Mesh& mesh, const DistributedTopology& topology,
                                        const std::vector<std::vector<int>>& regions) {
  std::vector<double> highest(mesh.global_vertices.size()), is_mixed(highest.size());
  const auto for_each_corner = [&](const auto& visit) {
    for (std::size_t block = 0; block < regions.size(); ++block)
      for (int cell = 0; cell < mesh.blocks[block].count; ++cell)
        for (const std::int32_t vertex : mesh.blocks[block].vertices_of(cell)) visit(vertex, regions[block][cell]);
  };
  for_each_corner([&](std::int32_t vertex, double region) { highest[vertex] = std::max(highest[vertex], region); });
  share_largest(mesh, topology, highest);
  for_each_corner([&](std::int32_t vertex, double region) { is_mixed[vertex] += region < highest[vertex] ? 1 : 0; });
  share_largest(mesh, topology, is_mixed);

  std::vector<Entity> faces;
  for (int b = 0; b < std::ssize(mesh.blocks); ++b) {
    const CellBlock& block = mesh.blocks[b];
    const std::vector<SubEntity>& sides = reference_cell(block.shape).entities[mesh.dimension - 1];
    const auto found = collected<Entity>(block.count, 4096, [&](std::int64_t cell, std::vector<Entity>& list) {
      const std::span<const std::int32_t> vertices = block.vertices_of(static_cast<int>(cell));
      for (int index = 0; index < std::ssize(sides); ++index)
        if (std::ranges::all_of(sides[index].vertices, [&](int corner) { return is_mixed[vertices[corner]] > 0; }))
          list.push_back({b, static_cast<int>(cell), index});
    });
    faces.insert(faces.end(), found.begin(), found.end());
  }
  return faces;
}

}  // namespace

void share_largest(const Mesh& mesh, const DistributedTopology& topology, std::vector<double>& at_vertices) {
  if (mesh.communicator.size() == 1) return;
  struct VertexValue {
    std::int64_t vertex;
    double value;
  };
  std::vector<VertexValue> shared;
  for (std::int32_t vertex = 0; vertex < std::ssize(at_vertices); ++vertex)
    if (at_vertices[vertex] > 0 && topology.directory().is_shared(vertex))
      shared.push_back({mesh.global_vertices[vertex], at_vertices[vertex]});
  for (const auto& [vertex, value] :
       topology.directory().send_to_ranks_with(shared, [](const VertexValue& entry) { return entry.vertex; })) {
    double& own = at_vertices[topology.local_vertex(vertex)];
    own = std::max(own, value);
  }
}

std::vector<Piece> faces_of_walls(const Mesh& mesh, const DistributedTopology& topology,
                                  std::span<const Entity> outer_faces) {
  const int dimension = mesh.dimension - 1;
  const std::vector<std::vector<int>> regions = regions_of_cells(mesh);
  if (regions.empty()) return measure_pieces(mesh, dimension, outer_faces);
  const auto region_of = [&](const Entity& entity) { return regions[entity.block][entity.cell]; };
  const std::vector<Entity> candidates = faces_among_regions(mesh, topology, regions);
  const std::vector<IncidentCell> cells = topology.find(
      dimension, tabulated<GlobalName>(std::ssize(candidates), 4096,
                                       [&](std::int64_t i) { return global_corners(mesh, dimension, candidates[i]); }));
  const std::vector<int> found = ask_ranks(
      mesh.communicator, cells, [](const IncidentCell& cell) { return cell.rank; },
      [&](const IncidentCell& cell) { return region_of(cell.entity); });

  std::vector<Entity> faces(outer_faces.begin(), outer_faces.end());
  std::vector<int> beyond(faces.size(), -1);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Entity& face = candidates[cells[i].question];
    if (found[i] == region_of(face) || (!faces.empty() && faces.back() == face)) continue;
    faces.push_back(face);
    beyond.push_back(found[i]);
  }
  std::vector<Piece> pieces = measure_pieces(mesh, dimension, faces);
  for (std::size_t i = 0; i < faces.size(); ++i) {
    pieces[i].facet.region = region_of(faces[i]);
    pieces[i].facet.other_region = beyond[i];
  }
  return pieces;
}

std::vector<Piece> cells_as_walls(const Mesh& mesh) {
  std::vector<Entity> cells;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block)
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell) cells.push_back({block, cell, 0});
  return measure_pieces(mesh, mesh.dimension, cells);
}

}  // namespace lobatto::walls
