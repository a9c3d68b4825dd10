#include "mesh/soundness.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/log.h"
#include "mesh/geometry.h"
#include "mesh/quality.h"

namespace lobatto {
namespace {

Place place_of(const Mesh& mesh, const Entity& entity) {
  return {mesh.source.file, mesh.blocks[entity.block].source_lines[entity.cell]};
}

std::int64_t number_of(const Mesh& mesh, const Entity& entity) {
  return mesh.blocks[entity.block].source_ids[entity.cell];
}

std::string text_of(const Point& point) {
  return fmt::format("({:.6g}, {:.6g}, {:.6g})", point[0] + 0.0, point[1] + 0.0, point[2] + 0.0);  // no -0
}

/// [face]: whether the directions of its own reference cell, and then the way out, are right-handed.
std::vector<bool> right_handed_faces(Shape shape) {
  const ReferenceCell& cell = reference_cell(shape);
  const int dimension = dimension_of(shape);
  std::vector<bool> result;
  for (const SubEntity& face : cell.entities[dimension - 1]) {
    const Point& origin = cell.vertices[face.vertices[0]];
    Jacobian frame{dimension};
    for (int i = 1; i < dimension; ++i) frame.tangents[i - 1] = difference(cell.vertices[face.vertices[i]], origin);
    frame.tangents[dimension - 1] = difference(origin, reference_centre(shape));
    result.push_back(frame.determinant() > 0);
  }
  return result;
}

/// Whether a walk around the face leaves its least corner for the lower of that corner's neighbours.
bool runs_upward(Corners corners) {
  const int count = static_cast<int>(std::find(corners.begin(), corners.end(), no_corner) - corners.begin());
  if (count < 3) return corners[0] < corners[1];
  if (count == 4) std::swap(corners[2], corners[3]);
  const auto least = std::min_element(corners.begin(), corners.end()) - corners.begin();
  return corners[(least + 1) % count] < corners[(least + count - 1) % count];
}

/// A quadrilateral against two triangles looks like three outer faces, and would act as an insulated crack.
void refuse_split_quadrilateral(const Mesh& mesh, const Topology& topology, const Entity& face) {
  const Corners corners = corners_of(mesh, 2, face);
  if (corners[3] == no_corner) return;
  for (const int third : {2, 3})
    for (const Entity& other : topology.find(2, {corners[0], corners[1], corners[third], no_corner}))
      throw input_error(place_of(mesh, other),
                        fmt::format("a triangular face of element {} lies on a quadrilateral face of element {}",
                                    number_of(mesh, other), number_of(mesh, face)),
                        "The mesh must be conforming: join such cells through a pyramid.");
}

}  // namespace

void require_valid_cells(const Mesh& mesh) {
  const std::optional<InvalidCell> invalid = first_invalid_cell(mesh);
  if (!invalid) return;
  const CellBlock& block = mesh.blocks[invalid->cell.block];
  throw input_error(
      place_of(mesh, invalid->cell),
      fmt::format("element {}, a {} at {}, is {}", number_of(mesh, invalid->cell), name_of(block.shape),
                  text_of(block.coordinates_of(invalid->cell.cell)[0]),
                  invalid->tangled ? "tangled: its Jacobian changes sign" : "degenerate: its Jacobian vanishes"),
      block.order > 1 ? "Mesh again with smaller cells there, or with Gmsh's Mesh.HighOrderOptimize = 2."
                      : "Check the order and places of its nodes, or mesh again with smaller cells there.");
}

std::vector<Entity> checked_outer_faces(const Mesh& mesh, const Topology& topology) {
  std::vector<std::vector<bool>> right_handed;
  for (const CellBlock& block : mesh.blocks) right_handed.push_back(right_handed_faces(block.shape));
  const auto side_of = [&](const Entity& face) {
    return right_handed[face.block][face.index] == runs_upward(corners_of(mesh, mesh.dimension - 1, face));
  };
  std::vector<Entity> outer;
  topology.for_each_face([&](std::span<const Entity> sides) {
    if (sides.size() == 1) outer.push_back(sides[0]);
    if (sides.size() == 1 || mesh.dimension < mesh.space_dimension) return;
    if (sides.size() > 2)
      throw input_error(place_of(mesh, sides[2]),
                        fmt::format("elements {}, {} and {} all have the same face", number_of(mesh, sides[0]),
                                    number_of(mesh, sides[1]), number_of(mesh, sides[2])),
                        "A face lies between two cells at most. Remove the cells that overlap, and mesh again.");
    // A cell that was pushed through its neighbour looks sound by itself, once it is reoriented.
    if (side_of(sides[0]) == side_of(sides[1]))
      throw input_error(place_of(mesh, sides[1]),
                        fmt::format("the mesh is tangled: elements {} and {} lie on the same side of their common face",
                                    number_of(mesh, sides[0]), number_of(mesh, sides[1])),
                        "Check the places of their nodes, or mesh again.");
  });
  std::sort(outer.begin(), outer.end());
  if (mesh.dimension == 3 && mesh.blocks.size() > 1)
    for (const Entity& face : outer) refuse_split_quadrilateral(mesh, topology, face);
  return outer;
}

void warn_of_unglued_parts(const Mesh& mesh, std::span<const Entity> outer_faces) {
  std::vector<Point> points;
  std::vector<bool> seen(mesh.global_vertices.size());
  for (const Entity& face : outer_faces) {
    for (const int corner : sub_entity(mesh, mesh.dimension - 1, face).vertices) {
      const std::int32_t vertex = mesh.blocks[face.block].vertices_of(face.cell)[corner];
      if (!seen[vertex]) points.push_back(entity_coordinates(mesh, 0, {face.block, face.cell, corner})[0]);
      seen[vertex] = true;
    }
  }
  const BoundingBox box = bounding_box(points);
  const Point diagonal = difference(box.upper, box.lower);
  const double step = 1e-9 * std::sqrt(dot(diagonal, diagonal));
  const auto grid_point = [&](Point point) {
    for (int axis = 0; axis < 3; ++axis) point[axis] = std::round((point[axis] - box.lower[axis]) / step);
    return point;
  };
  std::vector<std::pair<Point, Point>> snapped;
  snapped.reserve(points.size());
  for (const Point& point : points) snapped.emplace_back(step > 0 ? grid_point(point) : point, point);
  std::sort(snapped.begin(), snapped.end());
  int repeats = 0;
  Point example{};
  for (std::size_t i = 1; i < snapped.size(); ++i)
    if (snapped[i].first == snapped[i - 1].first && repeats++ == 0) example = snapped[i].second;
  if (repeats > 0)
    log::notice(
        fmt::format("{}: nodes lie on other nodes ({} in all, one at {}), so the parts that meet there are not "
                    "joined. To join them, use Gmsh's BooleanFragments or Coherence.",
                    mesh.source.file, repeats, text_of(example)));
}

}  // namespace lobatto
