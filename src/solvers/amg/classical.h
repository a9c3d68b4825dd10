#pragma once

#include "operators/sparse/distributed_matrix.h"

namespace lobatto::amg {

/// These mean what they do in hypre.
struct Strength {
  double threshold = 0;
  double max_row_sum = 0;
};

/// The interpolation to a symmetric scalar matrix from some of its points. Collective.
DistributedMatrix classical_interpolation(const DistributedMatrix& matrix, Strength strength);

}  // namespace lobatto::amg
