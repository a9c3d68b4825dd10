#pragma once

#include <cstdint>

#include "mesh/mesh.h"
#include "mesh/plex/handles.h"

namespace lobatto::plex {

/// Deals out all ranks' cells, in their order, in runs of equal length from rank 0 on. The last ranks may get none.
struct CellRuns {
  std::int64_t length = 1;

  int rank_of(std::int64_t cell) const { return static_cast<int>(cell / length); }
  PetscInt index_of(std::int64_t cell) const { return static_cast<PetscInt>(cell % length); }
};

/// The parallel DMPlex of the mesh's cells and their faces, with this rank's `cells` of `runs` as its first points.
///
/// That is all that PETSc needs to find the graph of cells, and it has the same form for every mix of shapes. Edges and
/// vertices would double the points. PETSc partitions in parallel only if the depth equals the dimension, so this
/// DMPlex is declared one-dimensional. Collective.
OwnedDM make_face_plex(const Mesh& mesh, const CellRuns& runs, PetscInt cells);

}  // namespace lobatto::plex
