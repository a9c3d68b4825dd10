#include "estimate/singular/neighbourhood.h"

#include <algorithm>
#include <cmath>

#include "base/large_vector.h"
#include "mesh/geometry/vectors.h"
#include "mesh/search/box_tree.h"
#include "mesh/search/nearest_point.h"
#include "model/sampling/face_normals.h"

namespace lobatto {
namespace {

/// Nearer than this fraction of its size, a point is on a cell. Users type a corner's coordinates to a few digits.
constexpr double touching_distance = 1e-5;

/// The same in reference coordinates, for a face of a cell that may be thin.
constexpr double touching_reference = 1e-4;

/// Where on an edge its cells are examined. The other edges of the vertex are out of the way there.
constexpr double near_end = 0.07;

double diagonal_of(const BoundingBox& box) { return length_of(difference(box.upper, box.lower)); }

BoundingBox widened(const BoundingBox& box, double margin) {
  return {plus_scaled(box.lower, -margin, {1, 1, 1}), plus_scaled(box.upper, margin, {1, 1, 1})};
}

/// With room for a curved cell to bulge.
bool may_meet(const CellBlock& block, int cell, const BoundingBox& box) {
  const std::span<const Point> nodes = block.coordinates_of(cell);
  BoundingBox own{nodes.front(), nodes.front()};
  for (const Point& node : nodes) enlarge(own, node, node);
  const Point extent = difference(own.upper, own.lower);
  const double width = std::max({extent[0], extent[1], extent[2]});
  return meet(widened(own, (block.order > 1 ? 0.2 : 2 * touching_distance) * width), box);
}

std::vector<Entity> cells_meeting(const Mesh& mesh, const BoundingBox& box) {
  std::vector<Entity> cells;
  for (int index = 0; index < std::ssize(mesh.blocks); ++index) {
    const CellBlock& block = mesh.blocks[index];
    for (const int cell : indices_where(block.count, [&](int one) { return may_meet(block, one, box); }))
      cells.push_back({index, cell});
  }
  return cells;
}

/// The vertex's index in the cell; -1 if it has none with this global number.
int corner_of(const Mesh& mesh, const Entity& cell, std::int64_t vertex) {
  const std::span<const std::int32_t> vertices = mesh.blocks[cell.block].vertices_of(cell.cell);
  const auto found = std::ranges::find(vertices, vertex, [&](std::int32_t one) { return mesh.global_vertices[one]; });
  return found == vertices.end() ? -1 : static_cast<int>(found - vertices.begin());
}

/// The spot on the way between two of a cell's corners, which may be the same.
Spot spot_between(const Mesh& mesh, const Entity& cell, int from, int to, double part) {
  const CellBlock& block = mesh.blocks[cell.block];
  const std::vector<Point>& corners = reference_cell(block.shape).vertices;
  const std::span<const Point> nodes = block.coordinates_of(cell.cell);
  const std::span<const std::int32_t> vertices = block.vertices_of(cell.cell);
  Spot spot{nodes[node_at(lagrange_element(block.shape, block.order), corners[from])],
            {mesh.global_vertices[vertices[from]], mesh.global_vertices[vertices[to]]},
            part};
  if (from == to) return spot;
  CellMap map(block.shape, block.order);
  map.select(nodes);
  const Point step = difference(corners[to], corners[from]);
  const CellMap::Image image = map(plus_scaled(corners[from], part, step));
  spot.at = plus_scaled(nodes.front(), 1, image.offset);
  for (int axis = 0; axis < mesh.dimension; ++axis)
    spot.along = plus_scaled(spot.along, step[axis], image.jacobian.tangents[axis]);
  spot.along = unit_vector(spot.along);
  return spot;
}

void keep_distinct(std::vector<Spot>& spots) {
  std::ranges::sort(spots, {}, &Spot::ends);
  const auto are_same = [](const Spot& a, const Spot& b) { return a.ends == b.ends; };
  spots.erase(std::unique(spots.begin(), spots.end(), are_same), spots.end());
}

/// In the order of their positions, which does not depend on the partition.
std::vector<Spot> distinct_spots(const Mesh& mesh, std::vector<Spot> spots) {
  keep_distinct(spots);
  spots = from_all_ranks(mesh.communicator, std::move(spots));
  keep_distinct(spots);
  std::ranges::sort(spots, {}, &Spot::at);
  return spots;
}

void add_touching_faces(const Mesh& mesh, TouchingCell& touch) {
  const CellBlock& block = mesh.blocks[touch.cell.block];
  const ReferenceCell& shape = reference_cell(block.shape);
  for (int index = 0; index < std::ssize(shape.entities[mesh.dimension - 1]); ++index) {
    const EntityKind kind{&mesh, touch.cell.block, mesh.dimension - 1, index};
    const std::vector<int>& corners = kind.entity().vertices;
    const Point outward = unit_vector(outward_reference_normal(kind));
    if (dot(outward, difference(shape.vertices[corners.front()], touch.reference)) > touching_reference) continue;
    TouchingCell::Face face{{touch.cell.block, touch.cell.cell, index}, {-1, -1, -1, -1}};
    for (std::size_t i = 0; i < corners.size(); ++i)
      face.name[i] = mesh.global_vertices[block.vertices_of(touch.cell.cell)[corners[i]]];
    std::ranges::sort(face.name);
    face.normal = normal_of(touch.jacobian, outward);
    touch.faces.push_back(face);
  }
}

}  // namespace

Point just_inside(Shape shape, const Point& reference) {
  return plus_scaled(reference, 1e-5, difference(reference_centre(shape), reference));
}

Point normal_of(const Jacobian& jacobian, const Point& reference_normal) {
  const std::array<Point, 3> inverse = jacobian.inverse();
  Point normal{};
  for (int axis = 0; axis < jacobian.dimension; ++axis)
    normal = plus_scaled(normal, reference_normal[axis], inverse[axis]);
  return unit_vector(normal);
}

Neighbourhood::Neighbourhood(const Mesh& mesh, const Point& place, bool is_conforming)
    : mesh_(&mesh),
      is_conforming_(is_conforming),
      cells_(cells_meeting(mesh, {place, place})),
      box_(bounding_box(std::span<const Point>())) {
  hosts_ = cells_at({place});
  std::vector<BoundingBox> boxes;
  boxes.reserve(hosts_.size());
  for (const TouchingCell& host : hosts_)
    boxes.push_back(bounding_box(mesh.blocks[host.cell.block].coordinates_of(host.cell.cell)));
  for (const BoundingBox& box : from_all_ranks(mesh.communicator, boxes)) {
    enlarge(box_, box.lower, box.upper);
    size_ = std::max(size_, diagonal_of(box));
  }
  if (size_ == 0) return;
  box_ = widened(box_, touching_distance * size_);
  cells_ = cells_meeting(mesh, widened(box_, is_conforming ? 0 : 2 * near_end * size_));
}

std::optional<Point> Neighbourhood::reference_of(const Spot& spot, const Entity& cell, CellMap& map) const {
  const CellBlock& block = mesh_->blocks[cell.block];
  const std::span<const Point> nodes = block.coordinates_of(cell.cell);
  const int from = corner_of(*mesh_, cell, spot.ends[0]), to = corner_of(*mesh_, cell, spot.ends[1]);
  if (from >= 0 && to >= 0) {
    map.select(nodes);
    const std::vector<Point>& corners = reference_cell(block.shape).vertices;
    return plus_scaled(corners[from], spot.part, difference(corners[to], corners[from]));
  }
  if ((spot.ends[0] >= 0 && is_conforming_) || !may_meet(block, cell.cell, {spot.at, spot.at})) return std::nullopt;
  map.select(nodes);
  const Point offset = difference(spot.at, nodes.front());
  const double reach = touching_distance * diagonal_of(bounding_box(nodes));
  if (!map.may_reach(map.guess(offset), reach)) return std::nullopt;
  const Approach approach = NearestPoint(map, offset).thoroughly(reach / 1000);
  return approach.distance <= reach ? std::optional(approach.reference) : std::nullopt;
}

std::vector<TouchingCell> Neighbourhood::cells_at(const Spot& spot) const {
  std::vector<CellMap> maps;
  maps.reserve(mesh_->blocks.size());
  for (const CellBlock& block : mesh_->blocks) maps.emplace_back(block.shape, block.order);
  std::vector<TouchingCell> touches;
  for (const Entity& cell : cells_) {
    const std::optional<Point> reference = reference_of(spot, cell, maps[cell.block]);
    if (!reference) continue;
    const CellBlock& block = mesh_->blocks[cell.block];
    const std::span<const Point> nodes = block.coordinates_of(cell.cell);
    // The map may be singular at the spot itself, as it is in a quarter-point cell.
    const CellMap::Image image = maps[cell.block](just_inside(block.shape, *reference));
    touches.push_back({cell, *reference, plus_scaled(nodes.front(), 1, image.offset), image.jacobian,
                       diagonal_of(bounding_box(nodes))});
    add_touching_faces(*mesh_, touches.back());
  }
  return touches;
}

std::vector<Spot> Neighbourhood::vertices() const {
  std::vector<Spot> spots;
  for (const TouchingCell& host : hosts_)
    for (int corner = 0; corner < std::ssize(reference_cell(mesh_->blocks[host.cell.block].shape).vertices); ++corner)
      spots.push_back(spot_between(*mesh_, host.cell, corner, corner, 0));
  return distinct_spots(*mesh_, std::move(spots));
}

std::vector<Spot> Neighbourhood::edges_from(const Spot& vertex) const {
  std::vector<Spot> spots;
  for (const Entity& cell : cells_) {
    const int corner = corner_of(*mesh_, cell, vertex.ends[0]);
    for (const SubEntity& edge : reference_cell(mesh_->blocks[cell.block].shape).entities[1])
      if (std::ranges::count(edge.vertices, corner) > 0)
        spots.push_back(spot_between(*mesh_, cell, corner, edge.vertices[0] + edge.vertices[1] - corner, near_end));
  }
  return distinct_spots(*mesh_, std::move(spots));
}

std::vector<Spot> Neighbourhood::edges_through_place() const {
  std::vector<Spot> spots;
  for (const TouchingCell& host : hosts_) {
    const ReferenceCell& shape = reference_cell(mesh_->blocks[host.cell.block].shape);
    for (const SubEntity& edge : shape.entities[1]) {
      const Point step = difference(shape.vertices[edge.vertices[1]], shape.vertices[edge.vertices[0]]);
      const Point offset = difference(host.reference, shape.vertices[edge.vertices[0]]);
      const double part = dot(offset, step) / dot(step, step);
      if (host.faces.size() == 2 && length_of(plus_scaled(offset, -part, step)) < touching_reference)
        spots.push_back(spot_between(*mesh_, host.cell, edge.vertices[0], edge.vertices[1], part));
    }
  }
  return distinct_spots(*mesh_, std::move(spots));
}

Point nearest_on(const Mesh& mesh, int dimension, const Entity& entity, const Point& target) {
  const std::vector<Point> nodes = entity_coordinates(mesh, dimension, entity);
  if (dimension == 0) return nodes.front();
  CellMap map(sub_entity(mesh, dimension, entity).shape, mesh.blocks[entity.block].order);
  map.select(nodes);
  const Approach approach = NearestPoint(map, difference(target, nodes.front())).thoroughly(0);
  return plus_scaled(nodes.front(), 1, map(approach.reference).offset);
}

bool lies_on(const Mesh& mesh, std::span<const Group* const> groups, const Point& point) {
  const auto has_point = [&](const Group* group) {
    return std::ranges::any_of(group->members, [&](const Entity& member) {
      const CellBlock& block = mesh.blocks[member.block];
      return may_meet(block, member.cell, {point, point}) &&
             length_of(difference(nearest_on(mesh, group->dimension, member, point), point)) <=
                 touching_distance * diagonal_of(bounding_box(block.coordinates_of(member.cell)));
    });
  };
  return mesh.communicator.any(std::ranges::any_of(groups, has_point));
}

}  // namespace lobatto
