#include "mesh/soundness.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <tuple>

#include "base/election.h"
#include "base/log.h"
#include "mesh/geometry.h"
#include "mesh/locate.h"
#include "mesh/quality.h"
#include "mesh/vectors.h"

namespace lobatto {
namespace {

Place place_of(const Mesh& mesh, const Holder& holder) { return {mesh.source.file, holder.source_line}; }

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
bool runs_upward(GlobalName corners) {
  const int count = static_cast<int>(std::find(corners.begin(), corners.end(), -1) - corners.begin());
  if (count < 3) return count == 1 || corners[0] < corners[1];
  if (count == 4) std::swap(corners[2], corners[3]);
  const auto least = std::min_element(corners.begin(), corners.begin() + count) - corners.begin();
  return corners[(least + 1) % count] < corners[(least + count - 1) % count];
}

/// Two cells on one side of a face, or more than two on it.
void note_overlap(const Mesh& mesh, std::span<const Holder> holders, FirstError& first) {
  std::vector<Holder> sides(holders.begin(), holders.end());
  std::sort(sides.begin(), sides.end(), [](const Holder& a, const Holder& b) { return a.source_id < b.source_id; });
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

/// A quadrilateral against two triangles looks like three outer faces, and would act as an insulated crack.
void refuse_split_quadrilaterals(const Mesh& mesh, const SpreadTopology& topology, std::span<const Entity> outer) {
  std::vector<GlobalName> halves;
  std::vector<std::int64_t> elements;
  for (const Entity& face : outer) {
    const GlobalName corners = global_corners(mesh, 2, face);
    if (corners[3] < 0) continue;
    for (const int third : {2, 3}) halves.push_back({corners[0], corners[1], corners[third], -1});
    elements.push_back(mesh.blocks[face.block].source_ids[face.cell]);
  }
  FirstError first;
  for (const Holder& other : topology.find(2, halves))
    first.note(other.source_id, [&] {
      return input_error(place_of(mesh, other),
                         fmt::format("a triangular face of element {} lies on a quadrilateral face of element {}",
                                     other.source_id, elements[other.question / 2]),
                         "The mesh must be conforming: join such cells through a pyramid.");
    });
  first.raise(mesh.communicator);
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

struct SnappedVertex {
  std::array<std::int64_t, 3> grid_point;
  std::int64_t vertex;
  Point point;
};

/// Coarse enough for a file with seven digits, unless the cells on the outside are too small for that.
double snapping_step(const Mesh& mesh, const BoundingBox& box, std::span<const Entity> outer_faces) {
  const double size = length_of(difference(box.upper, box.lower));
  double step = 1e-5 * size;
  for (const Entity& face : outer_faces) {
    const std::vector<Point> nodes = entity_coordinates(mesh, mesh.dimension - 1, face);
    for (std::size_t i = 0; i < nodes.size(); ++i)
      for (std::size_t j = 0; j < i && j < 4; ++j)
        step = std::min(step, 1e-3 * length_of(difference(nodes[i], nodes[j])));
  }
  return std::max({mesh.communicator.min(step), 1e-9 * size, 1e-300});
}

/// The vertices of all ranks' outer faces, on a fine grid, such that those at one point of it are on one rank; in
/// order.
std::vector<SnappedVertex> snapped_vertices(const Mesh& mesh, std::span<const Entity> outer_faces) {
  const BoundingBox box = bounding_box(mesh);
  const double step = snapping_step(mesh, box, outer_faces);
  Mail<SnappedVertex> mail;
  std::vector<bool> seen(mesh.global_vertices.size());
  for (const Entity& face : outer_faces) {
    for (const int corner : sub_entity(mesh, mesh.dimension - 1, face).vertices) {
      const std::int32_t vertex = mesh.blocks[face.block].vertices_of(face.cell)[corner];
      if (seen[vertex]) continue;
      seen[vertex] = true;
      SnappedVertex snapped{
          {}, mesh.global_vertices[vertex], entity_coordinates(mesh, 0, {face.block, face.cell, corner})[0]};
      auto& at = snapped.grid_point;
      for (int axis = 0; axis < 3; ++axis) at[axis] = std::llround((snapped.point[axis] - box.lower[axis]) / step);
      mail[home_rank(at[0] + 1009 * at[1] + 1000003 * at[2], mesh.communicator)].push_back(snapped);
    }
  }
  std::vector<SnappedVertex> all = deliver(mesh.communicator, std::move(mail));
  std::sort(all.begin(), all.end(), [](const SnappedVertex& a, const SnappedVertex& b) {
    return std::tie(a.grid_point, a.vertex) < std::tie(b.grid_point, b.vertex);
  });
  return all;
}

/// Where a vertex of an outer face lies on another; each on one rank.
std::vector<Point> repeated_nodes(const Mesh& mesh, std::span<const Entity> outer_faces) {
  const std::vector<SnappedVertex> snapped = snapped_vertices(mesh, outer_faces);
  std::vector<Point> places;
  for (std::size_t i = 1; i < snapped.size(); ++i)
    if (snapped[i - 1].grid_point == snapped[i].grid_point && snapped[i - 1].vertex != snapped[i].vertex)
      places.push_back(snapped[i].point);
  return places;
}

/// A point just outside one face of the cells of a block. It is near a corner, since on a curved joint the middles of
/// straight faces fall short of the other side.
class FaceFeeler {
 public:
  FaceFeeler(const CellBlock& block, int face)
      : start_(start_on(block.shape, face)),
        outward_(difference(start_, reference_centre(block.shape))),
        map_(block.shape, block.order, {&start_, 1}) {}

  Point tip(std::span<const Point> nodes) const {
    constexpr double length = 1e-4;  // over the rounding of a text file, and under any gap that is meant
    const Jacobian jacobian = map_.jacobian(nodes, 0);
    Point point = map_.position(nodes, 0);
    for (int axis = 0; axis < 3; ++axis) point = plus_scaled(point, length * outward_[axis], jacobian.tangents[axis]);
    return point;
  }

 private:
  static Point start_on(Shape shape, int face) {
    const SubEntity& entity = reference_cell(shape).entities[dimension_of(shape) - 1][face];
    return point_in_cell(shape, entity, plus_scaled({}, 0.05, reference_centre(entity.shape)));
  }

  Point start_;
  Point outward_;
  GeometryMap map_;
};

/// Where one of this rank's outer faces has a cell right behind it. Only cells with outer faces can be there.
std::vector<Point> covered_faces(const Mesh& mesh, std::span<const Entity> outer_faces) {
  std::map<std::pair<int, int>, FaceFeeler> feelers;
  std::vector<std::vector<bool>> is_outermost;
  for (const CellBlock& block : mesh.blocks) is_outermost.emplace_back(block.count);
  std::vector<Point> tips;
  for (const Entity& face : outer_faces) {
    const CellBlock& block = mesh.blocks[face.block];
    const FaceFeeler& feeler = feelers.try_emplace({face.block, face.index}, block, face.index).first->second;
    tips.push_back(feeler.tip(block.coordinates_of(face.cell)));
    is_outermost[face.block][face.cell] = true;
  }
  const CellFilter has_outer_face = [&](int block, int cell) -> bool { return is_outermost[block][cell]; };
  const std::vector<Location> found = PointLocator(mesh, has_outer_face, 0).locate(tips);
  std::vector<Point> places;
  for (std::size_t i = 0; i < tips.size(); ++i) {
    // To rounding, a very flat cell holds its own tips.
    const bool is_own = found[i].rank == mesh.communicator.rank() && found[i].block == outer_faces[i].block &&
                        found[i].cell == outer_faces[i].cell;
    if (found[i].found() && !is_own) places.push_back(tips[i]);
  }
  return places;
}

struct Sightings {
  std::int64_t count = 0;
  Point example{};  ///< the same on any number of ranks
};

/// Of all ranks' places; nothing if there are none.
std::optional<Sightings> tally_of(const Mesh& mesh, const std::vector<Point>& places) {
  Point example = places.empty() ? Point{} : *std::min_element(places.begin(), places.end());
  const int speaker = rank_with_least(mesh.communicator, !places.empty(), example);
  if (speaker < 0) return std::nullopt;
  mesh.communicator.broadcast(example, speaker);
  return Sightings{mesh.communicator.sum(static_cast<std::int64_t>(places.size())), example};
}

}  // namespace

void require_valid_cells(const Mesh& mesh) {
  FirstError first;
  if (const std::optional<InvalidCell> invalid = first_invalid_cell(mesh))
    first.note(mesh.blocks[invalid->cell.block].source_ids[invalid->cell.cell],
               [&] { return invalid_cell_error(mesh, *invalid); });
  first.raise(mesh.communicator);
}

std::vector<Entity> checked_outer_faces(const Mesh& mesh, const SpreadTopology& topology) {
  std::vector<std::vector<bool>> right_handed;
  for (const CellBlock& block : mesh.blocks) right_handed.push_back(right_handed_faces(block.shape));
  const auto side_of = [&](const Holder& face) {
    return right_handed[face.entity.block][face.entity.index] == runs_upward(face.corners);
  };
  Mail<Entity> lone;
  FirstError first;
  topology.for_each_face([&](std::span<const Holder> sides) {
    if (sides.size() == 1) return lone[sides[0].rank].push_back(sides[0].entity);
    if (mesh.dimension < mesh.space_dimension) return;
    // A cell that was pushed through its neighbour looks sound by itself, once it is reoriented.
    if (sides.size() > 2 || side_of(sides[0]) == side_of(sides[1])) note_overlap(mesh, sides, first);
  });
  first.raise(mesh.communicator);
  std::vector<Entity> outer = deliver(mesh.communicator, std::move(lone));
  std::sort(outer.begin(), outer.end());
  if (mesh.dimension == 3 && mesh.blocks.size() > 1) refuse_split_quadrilaterals(mesh, topology, outer);
  return outer;
}

void warn_of_unglued_parts(const Mesh& mesh, std::span<const Entity> outer_faces) {
  if (const std::optional<Sightings> nodes = tally_of(mesh, repeated_nodes(mesh, outer_faces)))
    return log::notice(
        fmt::format("{}: nodes lie on other nodes ({} in all, one at {}), so the parts that meet there are not "
                    "joined. To join them, merge them (Gmsh's BooleanFragments or Coherence).",
                    mesh.source.file, nodes->count, text_of(nodes->example)));
  if (const std::optional<Sightings> faces = tally_of(mesh, covered_faces(mesh, outer_faces)))
    log::notice(fmt::format(
        "{}: outer faces lie against other cells, or in them ({} in all, one at {}), so the cells that meet there are "
        "not joined. Hanging nodes, or parts meshed apart, do that. To join them, mesh again so that cells share whole "
        "faces (Gmsh's BooleanFragments, or Cubit's imprint and merge).",
        mesh.source.file, faces->count, text_of(faces->example)));
}

}  // namespace lobatto
