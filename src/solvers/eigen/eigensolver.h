#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "solvers/multigrid.h"
#include "solvers/settings.h"

namespace lobatto {

/// `factor` times the mass form, on the Dofs of any level. Collective.
using MassForms = std::function<Form(const std::shared_ptr<Dofs>& dofs, double factor)>;

struct SaddleEigenproblem;

/// K x = lambda M x, with 0 at the fixed entries. K and M are symmetric and positive semi-definite, on the same Dofs.
struct Eigenproblem {
  Form stiffness;
  Form mass;

  /// For multigrid.
  CoarseForms coarse_forms = nullptr;
  /// For the shift of a preconditioner. Without them K may not be singular, but for what `project` removes.
  MassForms masses = nullptr;

  /// As in LinearSystem: the problem's own multigrid, and beside it the definite form that the direct solver takes.
  std::function<std::unique_ptr<Preconditioner>(Precision)> preconditioner = nullptr;
  std::function<Form()> to_factorise = nullptr;

  /// Optional: removes from a vector its M-orthogonal projection on a null space of K whose modes are not wanted, such
  /// as the gradients. It must be accurate to a hundredth of rtol.
  std::function<void(Array<double>&)> project = nullptr;

  /// If K has constraints, and so is indefinite: the same problem for another method, in place of the members above.
  std::shared_ptr<const SaddleEigenproblem> saddle = nullptr;
};

struct Eigenpairs {
  std::vector<double> values;          ///< ascending; exactly 0 where round-off hides the difference
  std::vector<Array<double>> vectors;  ///< orthonormal in M
  SolveResult solve;                   ///< with the largest of the measures that were held to rtol
  PreconditionerUsed preconditioner{};
  double setup_seconds = 0;  ///< the preconditioner's, with any wait for the compiler
};

/// What must be accurate to rtol. An eigenvalue's error is the square of its vector's, so it takes half the iterations.
enum class Accurate { values, vectors };

/// The `count` lowest pairs, or all that there are, by block LOBPCG on the device. A vector has converged when
/// |K x - lambda M x| is under rtol |lambda M x|, or at its round-off floor. Collective; throws BadDiagonal.
Eigenpairs lowest_eigenpairs(const Eigenproblem& problem, int count, const SolverSettings& settings,
                             Accurate accurate = Accurate::vectors);

/// The vectors of LOBPCG's block. Those beyond the wanted ones speed up the last of them, above all in a cluster.
inline int block_width(int count) { return count + std::max(3, count / 4); }

}  // namespace lobatto
