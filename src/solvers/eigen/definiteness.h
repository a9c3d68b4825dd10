#pragma once

#include "operators/operator.h"
#include "solvers/eigen/vector_block.h"
#include "solvers/preconditioners/preconditioner.h"

namespace lobatto {

enum class Definiteness { positive, indefinite, undecided };

/// Whether a symmetric operator is positive definite, for about the cost of one solve. `indefinite` is certain, and
/// `positive` is wrong with a chance of under 1e-4, however small the negative eigenvalue. The preconditioner may be
/// null. If it is not positive definite itself, or too poor for `max_iterations`, nothing is decided. Collective.
Definiteness definiteness_of(Operator<double>& matrix, Preconditioner* preconditioner, int max_iterations);

/// The same, among the vectors that are orthogonal in `mass` to the `modes`, which are orthonormal in it.
Definiteness definiteness_beyond(VectorBlock modes, Operator<double>& mass, Operator<double>& matrix,
                                 Preconditioner* preconditioner, int max_iterations);

}  // namespace lobatto
