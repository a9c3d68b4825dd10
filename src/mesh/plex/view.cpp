#include "mesh/plex/view.h"

#include <limits>
#include <stdexcept>
#include <string>

#include "mesh/geometry/geometry.h"
#include "mesh/groups.h"
#include "mesh/plex/vertex_plex.h"

namespace lobatto::plex {
namespace {

using petsc::check;

void set_coordinates(DM dm, const Mesh& mesh, PetscInt cells) {
  const int space = mesh.space_dimension;
  const auto end = static_cast<PetscInt>(cells + mesh.global_vertices.size());
  PetscSection section = nullptr;
  check(DMSetCoordinateDim(dm, space));
  check(DMGetCoordinateSection(dm, &section));
  check(PetscSectionSetNumFields(section, 1));
  check(PetscSectionSetFieldComponents(section, 0, space));
  check(PetscSectionSetChart(section, cells, end));
  for (PetscInt vertex = cells; vertex < end; ++vertex) {
    check(PetscSectionSetDof(section, vertex, space));
    check(PetscSectionSetFieldDof(section, vertex, 0, space));
  }
  check(PetscSectionSetUp(section));

  petsc::Owned<Vec, VecDestroy> coordinates;
  PetscScalar* values = nullptr;
  check(VecCreateSeq(PETSC_COMM_SELF, space * (end - cells), coordinates.out()));
  check(VecSetBlockSize(coordinates.get(), space));
  check(PetscObjectSetName(reinterpret_cast<PetscObject>(coordinates.get()), "coordinates"));
  check(VecGetArray(coordinates.get(), &values));
  for (const CellBlock& block : mesh.blocks) {
    const Element& geometry = lagrange_element(block.shape, block.order);
    for (int cell = 0; cell < block.count; ++cell) {
      int corner = 0;
      for (const std::int64_t vertex : block.vertices_of(cell))
        std::copy_n(block.coordinates_of(cell)[geometry.closure(0, corner++)[0]].begin(), space,
                    values + space * vertex);
    }
  }
  check(VecRestoreArray(coordinates.get(), &values));
  check(DMSetCoordinatesLocal(dm, coordinates.get()));
}

PetscInt point_of(DM dm, const Mesh& mesh, int dimension, const Entity& entity) {
  if (dimension == mesh.dimension) {
    PetscInt point = entity.cell;
    for (int block = 0; block < entity.block; ++block) point += mesh.blocks[block].count;
    return point;
  }
  std::vector<PetscInt> vertices;
  for (const int vertex : sub_entity(mesh, dimension, entity).vertices)
    vertices.push_back(
        static_cast<PetscInt>(local_cell_count(mesh) + mesh.blocks[entity.block].vertices_of(entity.cell)[vertex]));
  if (dimension == 0) return vertices[0];
  const auto size = static_cast<PetscInt>(vertices.size());
  PetscInt count = 0;
  const PetscInt* joined = nullptr;
  check(DMPlexGetFullJoin(dm, size, vertices.data(), &count, &joined));
  const PetscInt point = joined[0];
  check(DMPlexRestoreJoin(dm, size, vertices.data(), &count, &joined));
  return point;
}

/// The label has the group's name, and its tag, or 1, as the value. Every rank that has a member marks it.
void add_label(DM dm, const Mesh& mesh, const Group& group) {
  PetscInt points = 0;
  PetscSF shared = nullptr;
  check(DMPlexGetChart(dm, nullptr, &points));
  check(DMGetPointSF(dm, &shared));
  std::vector<PetscInt> local(points);
  for (const Entity& member : group.members) local[point_of(dm, mesh, group.dimension, member)] = 1;
  std::vector<PetscInt> at_owners = local;
  check(PetscSFReduceBegin(shared, MPIU_INT, local.data(), at_owners.data(), MPI_MAX));
  check(PetscSFReduceEnd(shared, MPIU_INT, local.data(), at_owners.data(), MPI_MAX));
  local = at_owners;
  check(PetscSFBcastBegin(shared, MPIU_INT, at_owners.data(), local.data(), MPI_REPLACE));
  check(PetscSFBcastEnd(shared, MPIU_INT, at_owners.data(), local.data(), MPI_REPLACE));

  std::string name = label_of(group);
  if (name == "depth" || name == "celltype") name += " group";  // PETSc has labels of its own by these names
  DMLabel label = nullptr;
  check(DMCreateLabel(dm, name.c_str()));
  check(DMGetLabel(dm, name.c_str(), &label));
  for (PetscInt point = 0; point < points; ++point)
    if (local[point] != 0) check(DMLabelSetValue(label, point, group.tag > 0 ? group.tag : 1));
}

}  // namespace

OwnedDM make_interpolated_plex(const Mesh& mesh) {
  // A hexahedron may bring 26 vertices, edges and faces.
  if (global_cell_count(mesh) > std::numeric_limits<PetscInt>::max() / 27)
    throw resource_error("the mesh has too many cells for an interpolated DMPlex with 32-bit indices",
                         "Leave out -dm_view, or use a PETSc with 64-bit indices.");
  const OwnedDM plain = make_vertex_plex(mesh);
  set_coordinates(plain.get(), mesh, static_cast<PetscInt>(local_cell_count(mesh)));
  OwnedDM dm;
  check(DMPlexInterpolate(plain.get(), dm.out()));
  check(PetscObjectSetName(reinterpret_cast<PetscObject>(dm.get()), "mesh"));
  for (const Group& group : mesh.groups)
    if (!group.origin.is_unread) add_label(dm.get(), mesh, group);
  return dm;
}

void view_from_options(const Mesh& mesh) {
  if (!petsc::user_gave("-dm_view")) return;
  const OwnedDM dm = make_interpolated_plex(mesh);
  try {
    check(DMViewFromOptions(dm.get(), nullptr, "-dm_view"));
  } catch (const std::runtime_error& failure) {
    throw input_error({}, failure.what(), "Check the viewer that -dm_view names, as in -dm_view vtk:mesh.vtu.");
  }
}

}  // namespace lobatto::plex
