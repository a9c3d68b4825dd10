#include "mesh/plex/handles.h"

#include <algorithm>

namespace lobatto::plex {
namespace {

using petsc::check;

void set_stratum(DM dm, DMPolytopeType type, const OwnedIS& points) {
  DMLabel types = nullptr;
  check(DMPlexGetCellTypeLabel(dm, &types));
  check(DMLabelSetStratumIS(types, type, points.get()));
}

}  // namespace

StarForest make_star_forest(const Communicator& communicator, PetscInt roots, std::span<PetscSFNode> remotes,
                            std::span<PetscInt> leaves) {
  StarForest forest;
  check(PetscSFCreate(communicator.handle(), forest.out()));
  check(PetscSFSetFromOptions(forest.get()));
  check(PetscSFSetGraph(forest.get(), roots, static_cast<PetscInt>(remotes.size()),
                        leaves.empty() ? nullptr : leaves.data(), PETSC_COPY_VALUES, remotes.data(),
                        PETSC_COPY_VALUES));
  return forest;
}

void broadcast_items(const StarForest& forest, std::size_t item_bytes, const void* roots, void* leaves) {
  MPI_Datatype item = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(static_cast<int>(item_bytes / sizeof(int)), MPI_INT, &item);
  MPI_Type_commit(&item);
  check(PetscSFBcastBegin(forest.get(), item, roots, leaves, MPI_REPLACE));
  check(PetscSFBcastEnd(forest.get(), item, roots, leaves, MPI_REPLACE));
  MPI_Type_free(&item);
}

OwnedSection make_section(std::span<const int> sizes) {
  OwnedSection section;
  const auto points = static_cast<PetscInt>(sizes.size());
  check(PetscSectionCreate(PETSC_COMM_SELF, section.out()));
  check(PetscSectionSetChart(section.get(), 0, points));
  for (PetscInt point = 0; point < points; ++point) check(PetscSectionSetDof(section.get(), point, sizes[point]));
  check(PetscSectionSetUp(section.get()));
  return section;
}

OwnedDM make_plex(const Communicator& communicator, int dimension, std::span<const int> cone_sizes,
                  std::span<const PetscInt> cones, PetscInt other_points) {
  OwnedDM dm;
  const auto cells = static_cast<PetscInt>(cone_sizes.size());
  check(DMPlexCreate(communicator.handle(), dm.out()));
  check(DMSetDimension(dm.get(), dimension));
  check(DMPlexSetChart(dm.get(), 0, cells + other_points));
  for (PetscInt cell = 0; cell < cells; ++cell) check(DMPlexSetConeSize(dm.get(), cell, cone_sizes[cell]));
  check(DMSetUp(dm.get()));
  PetscInt* stored = nullptr;
  check(DMPlexGetCones(dm.get(), &stored));
  std::copy(cones.begin(), cones.end(), stored);
  check(DMPlexSymmetrize(dm.get()));
  check(DMPlexStratify(dm.get()));
  check(DMCreateLabel(dm.get(), "celltype"));
  return dm;
}

void set_cell_type(DM dm, DMPolytopeType type, PetscInt first, PetscInt count) {
  OwnedIS range;
  check(ISCreateStride(PETSC_COMM_SELF, count, first, 1, range.out()));
  set_stratum(dm, type, range);
}

void set_cell_type(DM dm, DMPolytopeType type, std::span<const PetscInt> points) {
  if (points.empty()) return;
  const auto count = static_cast<PetscInt>(points.size());
  // PETSc looks up every point's type, which is much quicker in a range.
  if (points.back() - points.front() + 1 == count) return set_cell_type(dm, type, points.front(), count);
  OwnedIS list;
  check(ISCreateGeneral(PETSC_COMM_SELF, count, points.data(), PETSC_COPY_VALUES, list.out()));
  set_stratum(dm, type, list);
}

}  // namespace lobatto::plex
