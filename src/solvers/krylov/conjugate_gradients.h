#pragma once

#include <utility>

#include "operators/operator.h"
#include "solvers/krylov/krylov_iteration.h"
#include "solvers/preconditioners/preconditioner.h"

namespace lobatto {

/// Flexible conjugate gradients, which tolerates a preconditioner that rounds. Everything is collective.
class ConjugateGradients final : public KrylovIteration {
 public:
  /// `preconditioner` may be null.
  ConjugateGradients(Operator<double>& matrix, Preconditioner* preconditioner);

  void restart(double norm) override;
  /// Keeps x and r up to date. It breaks down if the operator or the preconditioner is not positive definite.
  bool iterate(Array<double>& x, Array<double>& r) override;
  void finish(Array<double>& /*x*/) override {}
  double residual_norm() const override { return norm_; }
  /// After a breakdown: whether the operator was to blame.
  bool has_met_negative_energy() const { return energy_ < 0; }
  /// The last search direction. This ends the iteration.
  Array<double> release_direction() { return std::move(direction_); }

 private:
  /// Both return r . z, for the preconditioned residual z = factor `unscaled`.
  double next_direction(const Array<double>& r);
  template <class Real>
  double turn_towards(double factor, const Array<Real>& unscaled, const Array<double>& r);

  Operator<double>* matrix_;
  Preconditioner* preconditioner_;
  Array<double> direction_;
  Array<double> product_;
  Array<double> preconditioned_;  ///< only for a preconditioner that has no such vector of its own
  double norm_ = 0;
  double energy_ = 0;  ///< direction . product; 0 before the first iteration
  double rho_ = 0;     ///< r . z
};

}  // namespace lobatto
