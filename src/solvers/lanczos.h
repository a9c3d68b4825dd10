#pragma once

#include "operators/operator.h"

namespace lobatto {

/// An estimate, from below, of the largest eigenvalue of D⁻¹ A; 1 if every entry is fixed. Collective.
template <class Real>
double largest_eigenvalue(Operator<Real>& matrix, const Array<Real>& inverse_diagonal, int steps);

}  // namespace lobatto
