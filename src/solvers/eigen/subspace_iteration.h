#pragma once

#include "solvers/eigen/eigensolver.h"
#include "solvers/linear_solver.h"

namespace lobatto {

/// K x = lambda M x, where K is a saddle point: some unknowns, such as pressures, have no mass and enforce a
/// constraint.
struct SaddleEigenproblem {
  Form stiffness;
  Form mass;
  /// K + shift M, with its preconditioner.
  std::function<LinearSystem(double shift)> shifted;
  /// Sets the unknowns that have no mass to 0.
  std::function<void(Array<double>&)> zero_multipliers;
};

/// As lowest_eigenpairs. LOBPCG would minimise an energy that has no minimum, so this is inverse subspace iteration.
/// Its solves are rough, since each is for a correction. Collective; throws BadDiagonal.
Eigenpairs lowest_saddle_eigenpairs(const SaddleEigenproblem& problem, int count, const SolverSettings& settings,
                                    Accurate accurate);

}  // namespace lobatto
