// What a user is told when a solver fails, whatever the physics.
#pragma once

#include "io/summary.h"
#include "model/systems/nonlinear.h"

namespace lobatto {

/// For a failed linear solve or eigensolve, which must be the last solve in the totals.
NoAnswer linear_failure(const Case& input, const SolverTotals& totals, const System& system);

/// For a failure of Newton's method or of a time step. Throws an input Error instead if a coefficient is the cause.
/// Collective.
NoAnswer newton_failure(const Case& input, const NewtonProblem& problem, const FailedState& failed, int iterations = 0);

/// The same, for a state at which the solver cannot even be prepared.
NoAnswer bad_start(const Case& input, const NewtonProblem& problem, const Array<double>& x, double time);

}  // namespace lobatto
