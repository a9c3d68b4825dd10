#pragma once

#include "solvers/newton.h"

namespace lobatto {

/// For a system with a partial Jacobian: whether some disturbance of its solution x grows, through what that Jacobian
/// leaves out. The last residual is that of x afterwards. Collective.
bool has_growing_feedback(NonlinearSystem& system, LinearSolver& solver, const Array<double>& x);

}  // namespace lobatto
