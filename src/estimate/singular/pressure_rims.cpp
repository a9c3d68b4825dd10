#include "estimate/singular/pressure_rims.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "estimate/singular/conditions.h"
#include "mesh/geometry/vectors.h"
#include "mesh/groups.h"
#include "model/sampling/face_normals.h"

namespace lobatto {
namespace {

using GlobalVertices = std::vector<std::int64_t>;

/// An outer face that nothing holds, at one of its vertices.
struct WallCorner {
  std::int64_t vertex = 0;
  Point normal{};
  double pressure = 0;
};

double width_of(const BoundingBox& box) { return length_of(difference(box.upper, box.lower)); }

void add_wall_corners(const Entity& face, const GlobalVertices& wanted, const Conditions& conditions,
                      std::vector<WallCorner>& corners) {
  const Mesh& mesh = conditions.mesh();
  const CellBlock& block = mesh.blocks[face.block];
  const EntityKind kind{&mesh, face.block, mesh.dimension - 1, face.index};
  for (const int corner : kind.entity().vertices) {
    const std::int64_t vertex = mesh.global_vertices[block.vertices_of(face.cell)[corner]];
    if (!std::ranges::binary_search(wanted, vertex)) continue;
    CellMap map(block.shape, block.order);
    map.select(block.coordinates_of(face.cell));
    const CellMap::Image image = map(just_inside(block.shape, reference_cell(block.shape).vertices[corner]));
    const Point normal = normal_of(image.jacobian, outward_reference_normal(kind));
    const FaceCondition condition =
        conditions.on_face(face, plus_scaled(block.coordinates_of(face.cell).front(), 1, image.offset));
    if (!condition.fixes_any() && !condition.is_tied && !condition.may_touch)
      corners.push_back({vertex, normal, condition.pressure - dot(condition.load, normal)});
  }
}

/// Those of the vertices, which are sorted, that lie between two pressures on one smooth wall. Collective.
GlobalVertices on_rims(const GlobalVertices& vertices, const Conditions& conditions) {
  const Mesh& mesh = conditions.mesh();
  std::vector<WallCorner> corners;
  for (const Group* group : matching_groups(mesh, "boundary", mesh.dimension - 1, mesh.dimension - 1))
    for (const Entity& face : group->members) add_wall_corners(face, vertices, conditions, corners);
  std::map<std::int64_t, std::vector<WallCorner>> by_vertex;
  for (const WallCorner& corner : from_all_ranks(mesh.communicator, std::move(corners)))
    by_vertex[corner.vertex].push_back(corner);
  GlobalVertices found;
  for (const auto& [vertex, list] : by_vertex)
    for (const WallCorner& a : list) {
      const auto jumps = [&](const WallCorner& b) {
        return dot(a.normal, b.normal) > 0.8 && std::abs(a.pressure - b.pressure) > 0.1 * std::abs(a.pressure);
      };
      if (std::ranges::any_of(list, jumps)) found.push_back(vertex);
    }
  return found;
}

}  // namespace

std::vector<Entity> small_cells_at_pressure_rims(std::span<const Entity> cells, const Answer& answer,
                                                 const Evidence& evidence) {
  const Mesh& mesh = evidence.mesh;
  const std::vector<const Physics*> all = governing_physics(evidence.input);
  const auto solid = std::ranges::find_if(all, [&](const Physics* physics) {
    return equation_names(*physics).kind == EquationKind::solid && belongs_to(answer, *physics, evidence.input);
  });
  if (solid == all.end() || mesh.dimension == 1) return {};

  const double largest = 0.02 * width_of(bounding_box(mesh));
  std::vector<Entity> small;
  GlobalVertices vertices;
  for (const Entity& cell : cells) {
    const CellBlock& block = mesh.blocks[cell.block];
    if (width_of(bounding_box(block.coordinates_of(cell.cell))) > largest) continue;
    small.push_back(cell);
    for (const std::int32_t vertex : block.vertices_of(cell.cell)) vertices.push_back(mesh.global_vertices[vertex]);
  }
  vertices = from_all_ranks(mesh.communicator, std::move(vertices));
  if (vertices.empty()) return {};
  std::ranges::sort(vertices);

  const Equation equation(evidence, **solid);
  const GlobalVertices rims = on_rims(vertices, Conditions(equation));
  std::erase_if(small, [&](const Entity& cell) {
    return std::ranges::none_of(mesh.blocks[cell.block].vertices_of(cell.cell), [&](std::int32_t vertex) {
      return std::ranges::binary_search(rims, mesh.global_vertices[vertex]);
    });
  });
  std::ranges::sort(small);
  return small;
}

}  // namespace lobatto
