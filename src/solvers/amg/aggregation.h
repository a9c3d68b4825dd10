#pragma once

#include "operators/dofs.h"
#include "solvers/amg/polynomial_smoother.h"

namespace lobatto::amg {

/// Smoothed aggregation, which carries a solid's rigid motions from each level to the next.
class Aggregation {
 public:
  explicit Aggregation(const Dofs& displacements);

  /// The interpolation to this level, whose block Jacobi has the `largest` eigenvalue. The next call is for the coarse
  /// level. Collective.
  DistributedMatrix interpolation(const DistributedMatrix& matrix, const JacobiBlocks& jacobi, double largest);

 private:
  int dimension_;
  Array<double> motions_;  ///< of the own nodes; see kernels::NodeMotions
};

}  // namespace lobatto::amg
