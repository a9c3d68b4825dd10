#pragma once

#include "solvers/amg/petsc_objects.h"

namespace lobatto::petsc {

/// A copy as smoothed aggregation wants it: in whole blocks, with the rigid modes as its near null space. Collective.
Matrix copy_solid_matrix(const SparseRows& matrix, const Communicator& communicator);

}  // namespace lobatto::petsc
