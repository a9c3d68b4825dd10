#pragma once

#include "solvers/earlier_solves.h"
#include "solvers/time/tableau.h"
#include "solvers/time/transient_system.h"

namespace lobatto {

/// The state of a transient system, and one step from it. Everything is collective.
class ImplicitStep {
 public:
  /// The solver's form is the system's Jacobian.
  ImplicitStep(TransientSystem& system, LinearSolver& solver, bool is_linear, Array<double> x);

  Array<double>& solution() { return x_; }
  /// C dx/dt there, in every row.
  Array<double>& storage() { return storage_; }
  /// Sets the system's stage so that its residual at solution() is that of the equation itself.
  void stage_present(double time, double shift);
  /// Sets storage() from dx/dt.
  void take_rate(double time, double shift, const Array<double>& rate);
  /// Finds storage() at time 0, which the steps themselves do not need. `residual` gives that of solution() at the
  /// present stage.
  void find_first_storage(double shift, const std::function<void(Array<double>&)>& residual);
  /// Gives the fixed entries their values at this time, as a step of no length would.
  void take_jump(double time, double shift);

  struct Span {
    double start = 0;
    double length = 0;
    double last = 0;  ///< when the data of its end are taken
    double shift = 0;
  };
  /// Solves both stages, and leaves the state as it is.
  NewtonResult attempt(const Tableau& tableau, const Span& span);
  /// These are of an attempt that has converged.
  Array<double>& trial() { return trial_; }
  /// How far the inner stage is from the straight line between the ends. Valid until error() is called.
  const Array<double>& bend() const { return scratch_; }
  /// An estimate of the attempt's error; null if there is none to be had.
  const Array<double>* error(const Tableau& tableau);
  void accept();

  /// That of the last stage to be tried.
  double stage_time() const { return stage_.time; }
  const Array<double>* out_of_range() const { return newton_.out_of_range(); }

  struct Work {
    int iterations = 0;
    int newton_iterations = 0;
  };
  Work& work() { return work_; }

 private:
  /// Makes the shift so huge that only the capacity is left in the Jacobian, and returns it.
  double stage_instant(double time, double shift);
  void set_stage(const Stage& stage);
  NewtonResult solve_stage(double reference);
  /// Replaces bend() by the error in the storage that comes of taking C at one time for the whole step.
  void find_capacity_error(double inner_time);
  void find_storage(Array<double>& storage);

  TransientSystem* system_;
  LinearSolver* solver_;
  Dofs* dofs_;
  bool is_linear_;
  Newton newton_;
  EarlierSolves earlier_;
  double earlier_shift_ = 0;
  Stage stage_;
  Work work_;
  Array<double> x_, storage_;
  Array<double> trial_, inner_storage_, trial_storage_;
  Array<double> carried_, scratch_;
};

}  // namespace lobatto
