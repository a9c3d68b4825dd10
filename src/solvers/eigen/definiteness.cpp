#include "solvers/eigen/definiteness.h"

#include <cmath>

#include "solvers/conjugate_gradients.h"

namespace lobatto {

// While conjugate gradients meet only positive energies, their residual polynomial has only positive roots, so it
// cannot lower the residual's component along an eigenvector with a negative eigenvalue. Noise has a component of
// about 1 along any vector, and the iteration goes on until the whole residual is far smaller than that.
Definiteness definiteness_of(Operator<double>& matrix, Preconditioner* preconditioner, int max_iterations) {
  constexpr double least_component = 5e-5;
  Dofs& dofs = matrix.test();
  Array<double> residual = dofs.noise<double>();
  Array<double> solution = dofs.zeros<double>();
  ConjugateGradients iteration(matrix, preconditioner);
  iteration.restart(std::sqrt(dofs.dot(residual, residual)));
  for (int taken = 0; !(iteration.residual_norm() <= least_component); ++taken) {
    if (taken == max_iterations) return Definiteness::undecided;
    if (!iteration.iterate(solution, residual))
      return iteration.has_met_negative_energy() ? Definiteness::indefinite : Definiteness::undecided;
  }
  return Definiteness::positive;
}

}  // namespace lobatto
