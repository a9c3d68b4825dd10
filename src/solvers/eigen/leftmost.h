#pragma once

#include <complex>
#include <vector>

#include "solvers/eigen/definiteness.h"

namespace lobatto {

struct PartialSchur {
  std::vector<std::complex<double>> values;
  std::vector<Array<double>> vectors;  ///< orthonormal in M; they span the values' eigenvectors
};

/// The `count` eigenvalues of K x = lambda M x with the lowest real parts, ascending, by a block Davidson method that
/// restarts as LOBPCG does. M is symmetric and positive definite. K may be neither, but the preconditioner, which may
/// be null, must be for a positive definite operator close to it. There are fewer values if the space is smaller, and
/// none if they have not converged. Collective.
PartialSchur leftmost_eigenvalues(Operator<double>& stiffness, Operator<double>& mass, Preconditioner* preconditioner,
                                  int count, int max_iterations, Condensation* condensation = nullptr);

}  // namespace lobatto
