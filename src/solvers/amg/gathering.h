#pragma once

#include <vector>

#include "solvers/amg/petsc_objects.h"

// On coarse levels a rank has too little work to pay for its messages, so each run of `stride` ranks leaves its rows to
// the first of them. The rows keep their numbers. Everything is collective.
namespace lobatto::amg {

/// The least power of two, from the finer level's stride on, that leaves each working rank enough of a level's
/// `entries`. The PETSc option -coarse_entries_per_rank says how many that is.
int gathering_stride(double entries, int finer_stride, bool is_host, const Communicator& communicator);

/// This rank's part of a matrix whose rows and columns are gathered with these strides.
template <class Real>
SplitRows<Real> gathered_rows(Mat matrix, int row_stride, int column_stride, const Communicator& communicator);

/// The same for a vector.
std::vector<double> gathered_entries(std::vector<double> entries, int stride, const Communicator& communicator);

}  // namespace lobatto::amg
