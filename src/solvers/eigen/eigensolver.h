#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "solvers/preconditioners/preconditioner.h"
#include "solvers/settings.h"

namespace lobatto {

/// K x = lambda M x, with 0 at the fixed entries. K and M are symmetric and positive semi-definite, on the same Dofs.
struct Eigenproblem {
  Form stiffness;
  Form mass;

  /// Makes a preconditioner for K + shift M, not yet prepared, or null for none. Any other shift up to the wanted
  /// eigenvalues serves as well. It is called again, with a lower shift, if the first proves to be above them.
  std::function<std::unique_ptr<Preconditioner>(double shift)> preconditioner;

  /// If not, the shift is 0.
  bool may_be_singular = true;

  /// Optional: removes from a vector its M-orthogonal projection on a null space of K whose modes are not wanted, such
  /// as the gradients. It must be accurate to a hundredth of rtol.
  std::function<void(Array<double>&)> project = nullptr;
};

struct Eigenpairs {
  std::vector<double> values;          ///< ascending; exactly 0 where round-off hides the difference
  std::vector<Array<double>> vectors;  ///< orthonormal in M
  SolveResult solve;                   ///< with the largest of the residuals
  double setup_seconds = 0;            ///< the preconditioner's, with any wait for the compiler
};

/// The `count` lowest pairs, or all that there are, by block LOBPCG on the device. A pair has converged when
/// |K x - lambda M x| is under rtol |lambda M x|, or at its round-off floor. Collective; throws BadDiagonal.
Eigenpairs lowest_eigenpairs(const Eigenproblem& problem, int count, const SolverSettings& settings);

}  // namespace lobatto
