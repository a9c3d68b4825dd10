#pragma once

#include "solvers/amg/petsc_objects.h"

namespace lobatto::petsc {

/// A copy as smoothed aggregation wants it: in whole blocks, with the rigid modes as its near null space. Collective.
Matrix copy_solid_matrix(const SparseRows& matrix, const Communicator& communicator);

/// Puts 1 on the diagonal where it is 0, as it is for the rotations of an aggregate of one node. Collective.
void fill_empty_rows(Mat matrix);

}  // namespace lobatto::petsc
