#pragma once

#include <optional>

#include "operators/operator.h"
#include "solvers/eigen/vector_block.h"
#include "solvers/preconditioners/preconditioner.h"

namespace lobatto {

enum class Definiteness { positive, indefinite, undecided };

/// Eliminates the multipliers of a saddle point K, by giving them as a linear function of the other unknowns. With E
/// for that extension, what is tested is Eᵀ K E. All methods are collective.
class Condensation {
 public:
  Condensation() = default;
  Condensation(const Condensation&) = delete;
  Condensation& operator=(const Condensation&) = delete;
  virtual ~Condensation() = default;

  /// Sets the multipliers to 0.
  virtual void clear(Array<double>& x) = 0;
  /// x = E x
  virtual void extend(Array<double>& x) = 0;
  /// r = Eᵀ r, with 0 in the multipliers' rows.
  virtual void condense(Array<double>& r) = 0;
};

/// Whether a symmetric operator is positive definite, for about the cost of one solve. `indefinite` is certain, and
/// `positive` is wrong with a chance of under 1e-4, however small the negative eigenvalue. The preconditioner may be
/// null. If it is not positive definite itself, or too poor for `max_iterations`, nothing is decided. Collective.
Definiteness definiteness_of(Operator<double>& matrix, Preconditioner* preconditioner, int max_iterations,
                             Condensation* condensation = nullptr);

/// The same, among the vectors that are orthogonal in `mass` to the `modes`, which are orthonormal in it. If the
/// operator is indefinite, a `witness` is set to a vector of negative energy.
Definiteness definiteness_beyond(VectorBlock modes, Operator<double>& mass, Operator<double>& matrix,
                                 Preconditioner* preconditioner, int max_iterations,
                                 Condensation* condensation = nullptr, std::optional<Array<double>>* witness = nullptr);

}  // namespace lobatto
