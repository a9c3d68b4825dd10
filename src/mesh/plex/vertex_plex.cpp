#include "mesh/plex/vertex_plex.h"

#include <map>

#include "mesh/geometry/geometry.h"
#include "mesh/topology/rendezvous.h"

namespace lobatto::plex {
namespace {

using petsc::check;

struct Polytope {
  DMPolytopeType type;
  std::vector<int> vertices;  ///< those of our reference cell, in PETSc's order
};

Polytope polytope_of(Shape shape) {
  switch (shape) {
    case Shape::line: return {DM_POLYTOPE_SEGMENT, {0, 1}};
    case Shape::triangle: return {DM_POLYTOPE_TRIANGLE, {0, 1, 2}};
    case Shape::quadrilateral: return {DM_POLYTOPE_QUADRILATERAL, {0, 1, 3, 2}};
    case Shape::tetrahedron: return {DM_POLYTOPE_TETRAHEDRON, {0, 2, 1, 3}};
    case Shape::hexahedron: return {DM_POLYTOPE_HEXAHEDRON, {0, 2, 3, 1, 4, 5, 7, 6}};
    case Shape::prism: return {DM_POLYTOPE_TRI_PRISM, {0, 2, 1, 3, 4, 5}};
    case Shape::pyramid: return {DM_POLYTOPE_PYRAMID, {0, 2, 3, 1, 4}};
    default: return {DM_POLYTOPE_POINT, {0}};
  }
}

/// The lowest rank that has a vertex owns it.
void share_vertices(DM dm, const Mesh& mesh, PetscInt cells) {
  const Communicator& communicator = mesh.communicator;
  std::vector<GlobalName> names;
  names.reserve(mesh.global_vertices.size());
  for (const std::int64_t vertex : mesh.global_vertices) names.push_back({vertex, -1, -1, -1});
  std::vector<std::int64_t> first_vertices(communicator.size());
  first_vertices[communicator.rank()] = cells;
  communicator.reduce(std::span(first_vertices), MPI_SUM);
  std::map<PetscInt, PetscSFNode> ghosts;
  for (const Match& match : match_names(communicator, names))
    if (match.rank < communicator.rank())
      ghosts.try_emplace(cells + match.mine,
                         PetscSFNode{match.rank, static_cast<PetscInt>(first_vertices[match.rank] + match.theirs)});
  std::vector<PetscInt> leaves;
  std::vector<PetscSFNode> owners;
  for (const auto& [point, owner] : ghosts) {
    leaves.push_back(point);
    owners.push_back(owner);
  }
  const auto points = static_cast<PetscInt>(cells + names.size());
  check(DMSetPointSF(dm, make_star_forest(communicator, points, owners, leaves).get()));
}

}  // namespace

OwnedDM make_vertex_plex(const Mesh& mesh) {
  const auto cells = static_cast<PetscInt>(local_cell_count(mesh));
  const auto vertices = static_cast<PetscInt>(mesh.global_vertices.size());
  std::vector<int> cone_sizes;
  std::vector<PetscInt> cones;
  std::map<DMPolytopeType, std::vector<PetscInt>> points_by_type;
  for (const CellBlock& block : mesh.blocks) {
    const Polytope polytope = polytope_of(block.shape);
    std::vector<PetscInt>& points = points_by_type[polytope.type];
    cones.reserve(cones.size() + block.vertices.size());
    for (int cell = 0; cell < block.count; ++cell) {
      points.push_back(static_cast<PetscInt>(cone_sizes.size()));
      cone_sizes.push_back(static_cast<int>(polytope.vertices.size()));
      const std::span<const std::int32_t> corners = block.vertices_of(cell);
      for (const int corner : polytope.vertices) cones.push_back(cells + corners[corner]);
    }
  }
  OwnedDM dm = make_plex(mesh.communicator, mesh.dimension, cone_sizes, cones, vertices);
  set_cell_type(dm.get(), DM_POLYTOPE_POINT, cells, vertices);
  for (const auto& [type, points] : points_by_type) set_cell_type(dm.get(), type, points);
  share_vertices(dm.get(), mesh, cells);
  return dm;
}

}  // namespace lobatto::plex
