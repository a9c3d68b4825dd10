#pragma once

#include <vector>

#include "solvers/point_inverse.h"

namespace lobatto {

/// The largest eigenvalue of a symmetric tridiagonal matrix, in which `below[i]` >= 0 couples rows i and i + 1.
double largest_of_tridiagonal(const std::vector<double>& diagonal, const std::vector<double>& below);

/// An estimate, from below, of the largest eigenvalue of D⁻¹ A; 1 if every entry is fixed. Collective.
template <class Real>
double largest_eigenvalue(Operator<Real>& matrix, const PointInverse<Real>& inverse, int steps);

}  // namespace lobatto
