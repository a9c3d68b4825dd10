#pragma once

#include "operators/operator.h"
#include "solvers/dense/lanczos_steps.h"
#include "solvers/preconditioners/block_inverse.h"

namespace lobatto {

/// An estimate, from below, of the largest eigenvalue of D⁻¹ A; 1 if every entry is fixed. Collective.
template <class Real>
double largest_eigenvalue(Operator<Real>& matrix, BlockInverse<Real>& inverse, int steps);

}  // namespace lobatto
