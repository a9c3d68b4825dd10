#include "mesh/check/soundness.h"

#include <fmt/core.h>
#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <optional>

#include "base/election.h"
#include "mesh/check/quality.h"
#include "mesh/geometry/geometry.h"

namespace lobatto {
namespace {

Place place_of(const Mesh& mesh, const IncidentCell& incident) { return {mesh.source.file, incident.source_line}; }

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

/// The direction of a face's vertex cycle: whether it goes from its lowest corner to the lower of that corner's two
/// neighbours.
template <class Number>
bool runs_upward(std::array<Number, 4> corners, Number none) {
  const int count = static_cast<int>(std::find(corners.begin(), corners.end(), none) - corners.begin());
  if (count < 3) return count == 1 || corners[0] < corners[1];
  if (count == 4) std::swap(corners[2], corners[3]);
  const auto least = std::min_element(corners.begin(), corners.begin() + count) - corners.begin();
  return corners[(least + 1) % count] < corners[(least + count - 1) % count];
}

/// Two cells on one side of a face, or more than two on it.
void note_overlap(const Mesh& mesh, std::span<const IncidentCell> incidents, FirstError& first) {
  std::vector<IncidentCell> sides(incidents.begin(), incidents.end());
  std::sort(sides.begin(), sides.end(),
            [](const IncidentCell& a, const IncidentCell& b) { return a.source_id < b.source_id; });
  if (sides.size() > 2)
    return first.note(sides[2].source_id, [&] {
      return input_error(place_of(mesh, sides[2]),
                         fmt::format("elements {}, {} and {} all have the same face", sides[0].source_id,
                                     sides[1].source_id, sides[2].source_id),
                         "A face lies between two cells at most. Remove the cells that overlap, and mesh again.");
    });
  first.note(sides[1].source_id, [&] {
    return input_error(place_of(mesh, sides[1]),
                       fmt::format("the mesh is tangled: elements {} and {} lie on the same side of their common face",
                                   sides[0].source_id, sides[1].source_id),
                       "Check the places of their nodes, or mesh again.");
  });
}

Error invalid_cell_error(const Mesh& mesh, const InvalidCell& invalid) {
  const CellBlock& block = mesh.blocks[invalid.cell.block];
  const int cell = invalid.cell.cell;
  return input_error(
      {mesh.source.file, block.source_lines[cell]},
      fmt::format("element {}, a {} at {}, is {}", block.source_ids[cell], name_of(block.shape),
                  text_of(block.coordinates_of(cell)[0]),
                  invalid.tangled ? "tangled: its Jacobian changes sign" : "degenerate: its Jacobian vanishes"),
      block.order > 1 ? "Mesh again with smaller cells there, or with Gmsh's Mesh.HighOrderOptimize = 2."
                      : "Check the order and places of its nodes, or mesh again with smaller cells there.");
}

}  // namespace

void require_valid_cells(const Mesh& mesh) {
  FirstError first;
  if (const std::optional<InvalidCell> invalid = first_invalid_cell(mesh))
    first.note(mesh.blocks[invalid->cell.block].source_ids[invalid->cell.cell],
               [&] { return invalid_cell_error(mesh, *invalid); });
  first.raise(mesh.communicator);
}

std::vector<Entity> checked_outer_faces(const Mesh& mesh, const DistributedTopology& topology) {
  std::vector<std::vector<bool>> right_handed;
  for (const CellBlock& block : mesh.blocks) right_handed.push_back(right_handed_faces(block.shape));
  const auto side_of = [&](const IncidentCell& face) {
    return right_handed[face.entity.block][face.entity.index] == runs_upward(face.corners, std::int64_t{-1});
  };
  const auto local_side_of = [&](const Entity& face) {
    return right_handed[face.block][face.index] == runs_upward(corners_of(mesh, mesh.dimension - 1, face), no_corner);
  };
  const auto is_sound = [&](const Entity& one, const Entity& other) {
    return mesh.dimension < mesh.space_dimension || local_side_of(one) != local_side_of(other);
  };
  Mail<Entity> lone;
  FirstError first;
  const auto check = [&](std::span<const IncidentCell> sides) {
    if (sides.size() == 1) return lone[sides[0].rank].push_back(sides[0].entity);
    if (mesh.dimension < mesh.space_dimension) return;
    // A cell that was pushed through its neighbour looks sound by itself, once it is reoriented.
    if (sides.size() > 2 || side_of(sides[0]) == side_of(sides[1])) note_overlap(mesh, sides, first);
  };
  topology.for_each_face(check, is_sound);
  first.raise(mesh.communicator);
  std::vector<Entity> outer = deliver(mesh.communicator, std::move(lone));
  tbb::parallel_sort(outer.begin(), outer.end());
  return outer;
}

void refuse_split_quadrilaterals(const Mesh& mesh, const DistributedTopology& topology, std::span<const Entity> outer) {
  if (mesh.dimension < 3 || mesh.blocks.size() == 1) return;
  std::vector<GlobalName> halves;
  std::vector<std::int64_t> elements;
  for (const Entity& face : outer) {
    const GlobalName corners = global_corners(mesh, 2, face);
    if (corners[3] < 0) continue;
    for (const int third : {2, 3}) halves.push_back({corners[0], corners[1], corners[third], -1});
    elements.push_back(mesh.blocks[face.block].source_ids[face.cell]);
  }
  FirstError first;
  for (const IncidentCell& other : topology.find(2, halves))
    first.note(other.source_id, [&] {
      return input_error(place_of(mesh, other),
                         fmt::format("a triangular face of element {} lies on a quadrilateral face of element {}",
                                     other.source_id, elements[other.question / 2]),
                         "The mesh must be conforming: join such cells through a pyramid.");
    });
  first.raise(mesh.communicator);
}

}  // namespace lobatto
