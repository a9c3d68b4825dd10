#pragma once

#include <vector>

#include "solvers/amg/petsc_objects.h"

namespace lobatto::amg {

/// Chebyshev's polynomial of a degree, at least 2, on [lowest, 1].
struct Polynomial {
  int degree = 0;
  double lowest = 0;
};

/// A product of steps x += w D⁻¹ (b - A x), one for each weight w. D holds the rows' sums of magnitudes, so no
/// eigenvalue of D⁻¹ A exceeds 1: the smoother converges for every positive definite matrix, with nothing to estimate.
struct PolynomialSmoother {
  std::vector<double> weights;
  std::vector<double> diagonal;  ///< D, in this rank's rows
  std::vector<double> inverse_diagonal;
};

PolynomialSmoother make_smoother(Mat matrix, Polynomial polynomial);

}  // namespace lobatto::amg
