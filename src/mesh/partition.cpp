#include "mesh/partition.h"

#include <petscdmplex.h>

#include <numeric>

#include "base/log.h"
#include "base/petsc.h"
#include "mesh/geometry.h"
#include "mesh/topology.h"

namespace lobatto {
namespace {

using petsc::check;
using OwnedSection = petsc::Owned<PetscSection, PetscSectionDestroy>;

/// Each cell's faces, which are numbered after the cells.
struct Cones {
  std::vector<PetscInt> offsets{0};
  std::vector<PetscInt> faces;
  PetscInt points = 0;

  PetscInt cells() const { return static_cast<PetscInt>(offsets.size()) - 1; }
};

Cones cones_of(const Mesh& mesh) {
  Cones cones;
  std::vector<PetscInt> first_cells;
  for (const CellBlock& block : mesh.blocks) {
    first_cells.push_back(cones.cells());
    const auto faces = static_cast<PetscInt>(reference_cell(block.shape).entities[mesh.dimension - 1].size());
    for (int cell = 0; cell < block.count; ++cell) cones.offsets.push_back(cones.offsets.back() + faces);
  }
  cones.faces.resize(cones.offsets.back());
  cones.points = cones.cells();
  Topology(mesh).for_each_face([&](std::span<const Entity> sides) {
    // DMPlex allows a face two cells, so sheets that meet along an edge are joined in pairs.
    for (std::size_t side = 0; side < sides.size(); ++side) {
      const Entity& face = sides[side];
      if (side % 2 == 0) ++cones.points;
      cones.faces[cones.offsets[first_cells[face.block] + face.cell] + face.index] = cones.points - 1;
    }
  });
  return cones;
}

/// Cells and faces are all that the partitioner looks at. As a plex of depth 1 they need no cell types, so any mix of
/// shapes will do, and DMPlex is spared the building of edges.
void fill_plex(DM plex, const Cones& cones) {
  check(DMSetDimension(plex, 1));
  check(DMPlexSetChart(plex, 0, cones.points));
  for (PetscInt cell = 0; cell < cones.cells(); ++cell)
    check(DMPlexSetConeSize(plex, cell, cones.offsets[cell + 1] - cones.offsets[cell]));
  check(DMSetUp(plex));
  for (PetscInt cell = 0; cell < cones.cells(); ++cell)
    check(DMPlexSetCone(plex, cell, &cones.faces[cones.offsets[cell]]));
  check(DMPlexSymmetrize(plex));
  check(DMPlexStratify(plex));
}

/// A cell's share of the nodes, at high degree, is in proportion to its reference cell's size.
PetscInt weight_of(Shape shape) {
  switch (shape) {
    case Shape::hexahedron: return 6;
    case Shape::prism: return 3;
    case Shape::pyramid:
    case Shape::quadrilateral: return 2;
    default: return 1;
  }
}

/// DMPlex weighs each cell by its size in the local section.
void set_weights(DM plex, const Mesh& mesh, PetscInt points) {
  OwnedSection weights;
  check(PetscSectionCreate(PETSC_COMM_SELF, weights.out()));
  check(PetscSectionSetChart(weights.get(), 0, points));
  PetscInt point = 0;
  for (const CellBlock& block : mesh.blocks)
    for (int cell = 0; cell < block.count; ++cell)
      check(PetscSectionSetDof(weights.get(), point++, weight_of(block.shape)));
  check(PetscSectionSetUp(weights.get()));
  check(DMSetLocalSection(plex, weights.get()));
}

PetscPartitioner partitioner_of(DM plex) {
  PetscPartitioner partitioner = nullptr;
  check(DMPlexGetPartitioner(plex, &partitioner));
  check(PetscPartitionerSetFromOptions(partitioner));
  PetscPartitionerType type = nullptr;
  check(PetscPartitionerGetType(partitioner, &type));
  if (std::string_view(type) == PETSCPARTITIONERSIMPLE)
    log::notice(
        "PETSc is using no graph partitioner, so the mesh is cut along a space-filling curve. "
        "With PT-Scotch or ParMETIS the ranks would exchange less.");
  return partitioner;
}

std::vector<int> ranks_from(PetscSection sizes, IS cells, int ranks) {
  PetscInt count = 0;
  check(ISGetLocalSize(cells, &count));
  std::vector<int> result(count);
  const PetscInt* listed = nullptr;
  check(ISGetIndices(cells, &listed));
  for (int rank = 0; rank < ranks; ++rank) {
    PetscInt first = 0, size = 0;
    check(PetscSectionGetOffset(sizes, rank, &first));
    check(PetscSectionGetDof(sizes, rank, &size));
    for (PetscInt entry = first; entry < first + size; ++entry) result[listed[entry]] = rank;
  }
  check(ISRestoreIndices(cells, &listed));
  return result;
}

}  // namespace

std::vector<int> partition(const Mesh& whole, const Communicator& communicator) {
  const std::int64_t count = global_cell_count(whole);
  if (communicator.sum(count) <= communicator.size()) {
    std::vector<int> one_each(count);
    std::iota(one_each.begin(), one_each.end(), 0);
    return one_each;
  }
  petsc::Owned<DM, DMDestroy> plex;
  check(DMPlexCreate(communicator.handle(), plex.out()));
  {
    Cones cones;
    communicator.together([&] { cones = cones_of(whole); });
    fill_plex(plex.get(), cones);
    if (communicator.any(whole.blocks.size() > 1)) set_weights(plex.get(), whole, cones.points);
  }
  OwnedSection sizes;
  petsc::Owned<IS, ISDestroy> cells;
  check(PetscSectionCreate(communicator.handle(), sizes.out()));
  check(PetscPartitionerDMPlexPartition(partitioner_of(plex.get()), plex.get(), nullptr, sizes.get(), cells.out()));
  return ranks_from(sizes.get(), cells.get(), communicator.size());
}

}  // namespace lobatto
