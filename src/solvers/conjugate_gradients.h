#pragma once

#include "operators/operator.h"
#include "solvers/preconditioner.h"

namespace lobatto {

/// Flexible conjugate gradients, which tolerates a preconditioner that rounds. Everything is collective.
class ConjugateGradients {
 public:
  /// `preconditioner` may be null.
  ConjugateGradients(Operator<double>& matrix, Preconditioner* preconditioner);

  /// Forgets the search direction. `norm` is that of the residual to start from.
  void restart(double norm);

  /// One iteration: improves x and updates its residual r. Returns false, and changes neither, if the operator or the
  /// preconditioner has shown that it is not positive definite.
  bool iterate(Array<double>& x, Array<double>& r);

  double residual_norm() const { return norm_; }

 private:
  Operator<double>* matrix_;
  Preconditioner* preconditioner_;
  Array<double> direction_;
  Array<double> product_;
  Array<double> preconditioned_;
  double norm_ = 0;
  double energy_ = 0;  ///< direction . product; 0 before the first iteration
  double rho_ = 0;     ///< r . z
};

}  // namespace lobatto
