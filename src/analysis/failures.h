// What a user is told when a solver fails, whatever the physics.
#pragma once

#include "io/summary.h"
#include "model/systems/nonlinear.h"

namespace lobatto {

/// For a linear solve or an eigensolve, which is the last one in the totals.
NoAnswer linear_failure(const Case& input, const SolverTotals& totals, const System& system);

/// For Newton's method or a time step. It throws an input Error instead if a coefficient is to blame. Collective.
NoAnswer newton_failure(const Case& input, const NewtonProblem& problem, const FailedState& failed, int iterations = 0);

/// The same, for a state at which the solver cannot even be prepared.
NoAnswer bad_start(const Case& input, const NewtonProblem& problem, const Array<double>& x, double time);

}  // namespace lobatto
