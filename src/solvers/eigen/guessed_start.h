#pragma once

#include "solvers/eigen/eigensolver.h"

namespace lobatto {

/// As in eigensolver.h, but it starts from approximations of the lowest vectors, of any size. A problem with a saddle
/// point goes without them.
Eigenpairs lowest_eigenpairs(const Eigenproblem& problem, int count, const SolverSettings& settings, Accurate accurate,
                             std::vector<Array<double>> guesses);

}  // namespace lobatto
