#pragma once

#include "solvers/time/implicit_step.h"
#include "solvers/time/step_planner.h"

namespace lobatto {

/// What the steps must know of a system's range of x.
struct StepBounds {
  bool is_linear = false;
  /// Ranges where N has a peak. A step that passed over one would not see it, and nor would its error estimate.
  std::vector<std::array<double, 2>> peaks = {};
  /// A point load moves. The solution is singular there, so its largest entries and their errors mean nothing.
  bool has_moving_peak = false;
  std::optional<double> absolute_zero = std::nullopt;  ///< no row has an entry below this
};

/// Takes a transient system from one row of its history to the next. With a tolerance, each step is a row. Without, the
/// rows are fixed, and the step to one is divided where the data break, or if it fails or would be grossly wrong.
/// Steps are TR-BDF2; where there is no rate to start from, as after a jump in the data, SDIRK. Everything is
/// collective.
class TimeStepper {
 public:
  /// All that a later step depends on, besides x and its storage.
  struct Position {
    double time = 0;
    double shift = 0;  ///< of the last step, or at first of the next
    double next_step = 0;
    double level = 0;           ///< the mean of the first x
    double amplitude = 0;       ///< the largest 2-norm of x - level so far, which errors are relative to
    double peak_amplitude = 0;  ///< the same in the norm Norms::peak
    int rows = 0;               ///< after the first
    int inner_steps = 0;        ///< those that ended at no row
    int rejected_steps = 0;
  };

  /// Starts from x at time 0.
  TimeStepper(TransientSystem& system, LinearSolver& solver, StepPlanner planner, StepBounds bounds, Array<double> x);

  Position& position() { return position_; }
  ImplicitStep& state() { return step_; }
  bool is_done() const { return position_.time >= planner_.schedule().end; }
  /// Where data are taken for the present time: just before it, if they jump there.
  double data_time() const;

  /// Goes to the next row, or to the end of a part of a fixed step, which leaves `rows` as it was. If the result has
  /// not converged, its reason may also be `step_size` or `below_absolute_zero`, and state() tells of the attempt that
  /// failed.
  NewtonResult advance();

 private:
  enum class Verdict { accepted, inaccurate, failed, too_cold };
  struct Norms {
    double square = 0;
    double peak = 0;  ///< the 8-norm, so that a local error is not lost in a large mesh; with a moving peak, the 1-norm
  };

  /// On a step's error, as a part of the peak amplitude, or of three times the change in a fixed row if that is less.
  struct Limits {
    double gross;    ///< a step with more is grossly wrong
    double divided;  ///< what the parts of a fixed step are held to, once it has been divided
  };

  struct Attempt {
    NewtonResult result;
    Verdict verdict;
  };

  /// The first steps after a jump. Their errors lie in fast modes, which the rest of the row damps, so they need only
  /// not be grossly wrong.
  struct StartUp {
    double end = 0;
    int steps = 0;  ///< that are left
  };

  void start_fixed_row();
  /// Tries one step towards the row, and takes it if it is accepted.
  Attempt attempt_step(double row, bool is_retry);
  static NewtonResult failure_of(Attempt attempt);
  ImplicitStep::Span span_to(double end) const;
  /// Also sets the length of the next attempt. `is_due` means that this one ends at a row that the case asks for.
  Verdict judge(const Tableau& tableau, double length, bool converged, bool is_due);
  /// The attempt's error over what is allowed.
  double error_ratio(const Tableau& tableau);
  /// How far x has changed from the last row to the attempt, in the peak norm.
  double change_in_row();
  Norms norms_of(const Array<double>& vector, double offset = 0) const;
  bool passes_over_peak();
  bool is_too_cold(const Array<double>& x) const;
  /// False if the steps are getting nowhere.
  bool may_retry();

  TransientSystem* system_;
  Dofs* dofs_;
  StepPlanner planner_;
  StepBounds bounds_;
  Limits limits_;
  ImplicitStep step_;
  Position position_;
  Array<double> row_start_;
  double row_change_ = 0;    ///< the largest since the last fixed row, in the peak norm
  bool is_divided_ = false;  ///< the step to the next fixed row is taken in parts, which are held to a tighter limit
  StartUp start_up_;
  bool is_start_up_ = false;  ///< the attempt is one of the steps of `start_up_`
  bool undershoots_ = false;  ///< x has been below absolute zero ever since the data jumped
  double stuck_at_ = 0;
  int rejections_there_ = 0;
};

}  // namespace lobatto
