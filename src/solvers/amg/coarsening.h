#pragma once

#include <vector>

#include "base/error.h"
#include "solvers/amg/petsc_objects.h"
#include "solvers/amg/polynomial_smoother.h"

namespace lobatto::amg {

struct HostLevel {
  petsc::Matrix matrix;
  petsc::Matrix interpolation;  ///< from the next level; null on the last
  Polynomial smoothing;
};

/// The Galerkin hierarchy of a matrix, finest first. The user steers it by PETSc options with the prefix coarse_.
/// Throws an Error unless the diagonal is positive. Collective.
std::vector<HostLevel> coarsen(const SparseRows& matrix, const Communicator& communicator);

/// Whether so few rows have entries off the diagonal that a dense inverse pays. Collective.
bool is_small(Mat matrix, const Communicator& communicator);

Error not_positive_definite();

}  // namespace lobatto::amg
