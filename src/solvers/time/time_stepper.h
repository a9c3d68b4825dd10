#pragma once

#include <array>
#include <optional>
#include <vector>

#include "solvers/newton.h"

namespace lobatto {

/// C(x, t) dx/dt + N(x, t) = 0, with a positive definite C. Everything is collective.
class TransientSystem : public NonlinearSystem {
 public:
  /// From now on the residual is at this time, with shift (x - base) for dx/dt.
  virtual void set_stage(double time, double shift, const Array<double>& base) = 0;

  /// What the fixed entries are at this time, with 0 elsewhere; valid until the next call.
  virtual const Array<double>& fixed_values(double time) = 0;

  /// What the fixed entries of x lack at this time: the shift for Newton::solve.
  void find_jump(const Dofs& dofs, double time, const Array<double>& x, Array<double>& jump);
};

struct StepSettings {
  double end = 0;
  std::optional<double> step;       ///< with a tolerance, the first
  std::optional<double> tolerance;  ///< turns on adaptive steps
  std::optional<double> max_step;
  std::vector<double> stops;
  bool linear = false;
  bool may_jump = false;  ///< loads, coefficients or fixed values may be discontinuous in time
  /// Ranges of x where C has a peak. A step that passed over one would not see it, and nor would its error estimate.
  std::vector<std::array<double, 2>> peaks = {};

  /// A shift to scale the equations by, and to choose a smoother for.
  double typical_shift() const;
};

/// Steps by TR-BDF2, which is L-stable and of second order, in its stages too (Hosea and Shampine, 1996). It takes the
/// rate from the step before; where there is none, or the data may have jumped, the step is one of Alexander's
/// two-stage SDIRK, which has the same matrix and the same damping. Everything is collective.
class TimeStepper {
 public:
  /// All that a later step depends on, besides x and its rate.
  struct Position {
    double time = 0;
    double shift = 0;      ///< of the last step, or at first of the next
    double next_step = 0;  ///< for adaptive steps
    double level = 0;      ///< the mean of the first x
    double swing = 0;      ///< the largest norm of x - level so far, which errors are relative to
    int steps = 0;
    int rejected_steps = 0;
    int iterations = 0;
    int newton_iterations = 0;
  };

  /// Starts from x at time 0. The solver's form is the system's Jacobian.
  TimeStepper(TransientSystem& system, LinearSolver& solver, StepSettings settings, Array<double> x);

  Position& position() { return position_; }
  Array<double>& solution() { return x_; }
  Array<double>& rate() { return rate_; }
  bool is_done() const { return position_.time >= settings_.end; }

  /// Where data are taken for the present time: just before it, if they may jump there.
  double data_time() const { return before(position_.time); }

  /// Sets the system's stage to the present, so that its residual at solution() has rate() in it.
  void stage_present();

  /// Finds the rate at time 0, which the steps themselves do not need.
  void find_first_rate();

  /// One step. If the result has not converged, the position is as it was, and the reason may also be "step_size".
  /// `failed_time` is then the stage's.
  NewtonResult advance();
  double failed_time() const { return stage_time_; }
  /// The x at which the last solve met a residual that was not finite, if it did.
  const Array<double>* out_of_range() const { return newton_.out_of_range(); }

 private:
  struct Scheme;
  struct Step {
    double end;
    double length;
  };

  double before(double time) const;
  double next_stop() const;
  Step plan_step() const;
  bool starts_afresh() const;
  /// Gives the fixed entries their values just after the present, as a step of no length would.
  void take_jump();
  /// A shift that is huge enough to leave only the capacity in the Jacobian.
  double stage_instant();
  void solve_by_diagonal(const Array<double>& b, Array<double>& x);

  NewtonResult attempt(const Scheme& scheme, const Step& step);
  NewtonResult solve_stage(double time, double reference, Array<double>& rate);
  /// The attempt's error over what is allowed.
  double error_ratio(const Scheme& scheme, const Step& step);
  bool passes_over_peak() const;
  void accept(const Step& step);

  TransientSystem* system_;
  LinearSolver* solver_;
  Dofs* dofs_;
  StepSettings settings_;
  Newton newton_;
  Position position_;
  double stage_time_ = 0;
  double stage_shift_ = 0;
  bool has_warned_ = false;
  Array<double> x_, rate_;
  Array<double> trial_, inner_rate_, trial_rate_;  ///< of an attempt
  Array<double> base_, jump_;
};

}  // namespace lobatto
