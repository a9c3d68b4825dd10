#pragma once

#include "solvers/newton.h"

namespace lobatto {

/// A stage of a time step.
struct Stage {
  double start = 0;  ///< the time at which the step began
  double time = 0;
  double shift = 0;  ///< the factor of the capacity in the Jacobian
};

/// C(x, t) dx/dt + N(x, t) = 0, with a positive definite C. The first term, the rate at which heat is stored, is called
/// the storage. A stage has the integral of C along x in its place, so that no peak of C can be stepped over.
/// Everything is collective.
class TransientSystem : public NonlinearSystem {
 public:
  /// From now on the residual is shift S(x) - carried + N(x, time), where S is the integral of C from `start` to x.
  virtual void set_stage(const Stage& stage, const Array<double>& start, const Array<double>& carried) = 0;
  /// shift S(x), in every row. It leaves the Jacobian as it is.
  virtual void stored_since_start(const Array<double>& x, Array<double>& stored) = 0;
  /// Whether C changes with t itself. A stage takes it halfway between its start and its time.
  virtual bool capacity_varies_in_time() const = 0;
  /// What the fixed entries are at this time, with 0 elsewhere; valid until the next call.
  virtual const Array<double>& fixed_values(double time) = 0;
  /// Whether every disturbance decays under the Jacobian at the x of the last residual. If not, the stage is too long
  /// for something that grows, and has turned its growth into decay.
  virtual bool is_stable() = 0;

  /// What the fixed entries of x lack at this time: the shift for Newton::solve.
  void find_jump(const Dofs& dofs, double time, const Array<double>& x, Array<double>& jump);
};

}  // namespace lobatto
