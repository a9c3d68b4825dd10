#pragma once

#include <map>
#include <memory>
#include <optional>

#include "solvers/eigen/eigensolver.h"
#include "solvers/method_choice.h"

namespace lobatto {

/// The preconditioner that the settings name, for K + shift M. Any shift up to the wanted eigenvalues serves, and only
/// what is assembled carries it, since the smoothers need none. Everything is collective.
class ShiftedPreconditioner {
 public:
  /// For a block of `width` vectors.
  ShiftedPreconditioner(const Eigenproblem& problem, int width, const SolverSettings& settings);

  /// Starts compiling, where the shift is known to be 0.
  void start_unshifted() { made_ = make(); }

  /// Sets it up, unless it is already. `highest` is typical of the highest eigenvalues. False if the operator is
  /// singular to double precision.
  bool prepare(double shift, double highest);
  /// Null for none.
  Preconditioner* get() const { return made_.get(); }

  /// Relative to the highest eigenvalues. With a smaller shift, the assembled matrix could not be factorised.
  double lowest_shift() const { return method_ > 0 ? 1e-15 : 1e-12; }

  /// Changes to a factorisation, if that is likely to take less time than so many more iterations.
  bool reconsider(double iterations);
  /// The same, after a breakdown.
  bool rescue();

  double iteration_seconds() { return choice_.iteration_seconds(method_, demand_); }
  PreconditionerUsed used() const;

 private:
  const Form& level(int degree);
  Form shifted(Form form) const;
  std::unique_ptr<Preconditioner> make();
  void set_up();
  bool change_over(std::optional<int> method, const char* reason);
  /// After a set-up has failed: false if there is nothing else to try.
  bool try_another(const Error& failure);

  const Eigenproblem* problem_;
  SolverSettings settings_;
  Demand demand_;
  std::map<int, Form> levels_;  ///< by degree
  SmootherChoice smoother_;
  MethodChoice choice_;
  int method_;
  bool may_factorise_ = true;
  bool has_logged_smoother_ = false;
  double shift_ = 0;
  std::unique_ptr<Preconditioner> made_;
  bool is_prepared_ = false;
};

}  // namespace lobatto
