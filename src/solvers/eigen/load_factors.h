#pragma once

#include <functional>
#include <memory>

#include "solvers/eigen/eigensolver.h"

namespace lobatto {

/// `factor` times the stiffness that some loads add to a body, on the Dofs of any level. Collective.
using LoadForms = std::function<Form(const std::shared_ptr<Dofs>& dofs, double factor)>;

/// The problem with `factor` times the loads' stiffness added on every level, which must leave it positive definite.
Eigenproblem with_loads(Eigenproblem problem, const LoadForms& loads, double factor);

/// (K + lambda L) x = 0. K is positive definite, and L is symmetric with eigenvalues of either sign.
struct LoadFactorProblem {
  Eigenproblem unloaded;  ///< K; its mass plays no part
  LoadForms loads;
  double largest = 0;  ///< no factors beyond this are sought

  /// One for K that is set up already, and what it is. It is null for none.
  std::shared_ptr<Preconditioner> preconditioner = nullptr;
  PreconditionerUsed preconditioner_used{};
};

/// The `count` lowest positive factors, or all that there are up to the largest, with vectors that are orthonormal in
/// K. It uses a block Davidson method, and then tests by conjugate gradients that none has been missed. If it does not
/// converge, the values are the leading ones that have. Collective; throws BadDiagonal.
Eigenpairs lowest_load_factors(LoadFactorProblem problem, int count, const SolverSettings& settings, Accurate accurate);

}  // namespace lobatto
