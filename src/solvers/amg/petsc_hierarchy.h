#pragma once

#include <vector>

#include "operators/sparse/distributed_matrix.h"
#include "solvers/amg/classical.h"
#include "space/sparse_rows.h"

namespace lobatto::amg {

/// What PETSc is told, where the user's options with the prefix coarse_ do not say otherwise.
struct PetscRecipe {
  Strength strength;
  int coarsest_rows = 0;
  bool in_large_aggregates = true;
};

/// Scalar matrices, finest first. The interpolation i is from the matrix i + 1.
struct PetscHierarchy {
  std::vector<DistributedMatrix> matrices;
  std::vector<DistributedMatrix> interpolations;
};

/// Whether the options after -- steer the hierarchy, which PETSc then builds whole.
bool user_steers_hierarchy();

/// Built on the host: by hypre's BoomerAMG, or by GAMG for a matrix with rigid modes. Collective.
PetscHierarchy petsc_hierarchy(SparseRows matrix, const PetscRecipe& recipe, Device& device,
                               const Communicator& communicator);

}  // namespace lobatto::amg
