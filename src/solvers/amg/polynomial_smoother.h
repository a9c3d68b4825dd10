#pragma once

#include <vector>

#include "operators/sparse/distributed_matrix.h"

// A smoother is a product of steps x += w D⁻¹ (b - A x), one for each weight w. Everything is collective.
namespace lobatto::amg {

/// Chebyshev's polynomial of a degree, at least 2, on [lowest, 1] times `largest`.
struct Polynomial {
  int degree = 0;
  double lowest = 0;
  double largest = 1;
};

std::vector<double> weights_of(Polynomial polynomial);

/// D, in this rank's rows.
struct JacobiBlocks {
  BlockMatrix diagonal;
  BlockMatrix inverse;
};

/// For a scalar matrix, D holds the rows' sums of magnitudes. No eigenvalue of D⁻¹ A then exceeds 1, so there is
/// nothing to estimate, and a step with the `first_weight` solves a Dirichlet row exactly. For any other, D holds the
/// diagonal blocks. Throws an Error unless they are positive definite.
JacobiBlocks jacobi_blocks(const DistributedMatrix& matrix, double first_weight = 1);

/// Of D⁻¹ A, estimated from below.
double largest_eigenvalue(const DistributedMatrix& matrix, const JacobiBlocks& jacobi);

}  // namespace lobatto::amg
