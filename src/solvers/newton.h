#pragma once

#include <optional>
#include <vector>

#include "solvers/linear_solver.h"

namespace lobatto {

class EarlierSolves;
class StepMixing;

/// Equations F(x) = 0 in the rows that are not fixed. Everything is collective.
class NonlinearSystem {
 public:
  NonlinearSystem() = default;
  NonlinearSystem(const NonlinearSystem&) = delete;
  NonlinearSystem& operator=(const NonlinearSystem&) = delete;
  virtual ~NonlinearSystem() = default;

  /// r = F(x); the fixed rows may hold anything. Where x is out of the law's range, some free row is not finite.
  virtual void residual(const Array<double>& x, Array<double>& r) = 0;

  /// Makes the solver's form the Jacobian at x, which is the x of the last call of residual(): refreshes its stored
  /// data, then calls operator_changed() or refresh() on the solver. It may throw BadDiagonal.
  virtual void linearize(const Array<double>& x) = 0;
  /// May move entries of `trial` back towards x, where the system knows that its linearisation is misleading.
  virtual void limit_step(const Array<double>& /*x*/, Array<double>& /*trial*/) {}
  /// The norm of the loads and reactions in the last call of residual(), where the first residual may overstate them.
  virtual std::optional<double> balanced_forces() const { return std::nullopt; }
  /// Whether the Jacobian leaves out how other equations respond to x. The steps are then combined to make up for it.
  virtual bool has_partial_jacobian() const { return false; }
};

/// How a step is shortened. Every kind, even `none`, shortens it until the residual is finite.
enum class LineSearch {
  residual,  ///< until it lowers the residual
  /// A step that does not lower the residual ends about where the residual is orthogonal to it. If the residual is the
  /// gradient of a convex function, as with latent heat, that minimises the function, so the method converges.
  energy,
  lenient,  ///< until it at most doubles the residual, which the step of a partial Jacobian need not lower
  none
};

struct NewtonSettings {
  int max_iterations = 50;
  bool linear = false;  ///< the Jacobian is constant, so the first step is solved in full
  LineSearch line_search = LineSearch::residual;
  double reference = 0;              ///< a typical residual, so that a good first guess does not tighten the target
  EarlierSolves* earlier = nullptr;  ///< of a series: they improve the guess, and this solve joins them
};

struct NewtonResult {
  /// `iterations` totals the linear solves'. The reason is Newton's own, or that of a linear solve that failed.
  SolveResult solve;
  int iterations = 0;
  std::vector<double> residuals;  ///< norms: of the first guess, and after each iteration
  double first_norm = 0;          ///< of the guess as it was given
};

/// Inexact Newton with a backtracking line search. It has converged when the residual is under the solver's rtol times
/// each of the first residual, the right-hand side of the linearised equations and the system's balanced forces, or is
/// round-off. So a wild first guess does not loosen the target. Everything is collective.
class Newton {
 public:
  /// The solver must be prepared before solve(), and both must outlive this.
  Newton(NonlinearSystem& system, LinearSolver& solver);

  /// Improves the guess x. `shift` is what its fixed entries have yet to move by, and 0 elsewhere: it enters through
  /// the Jacobian, so that no thin layer of cells takes the whole jump. If it converges, the last call of residual()
  /// was for the final x.
  NewtonResult solve(Array<double>& x, const NewtonSettings& settings, const Array<double>* shift = nullptr);

  /// The last x of the last solve whose residual was not finite; null if there was none.
  const Array<double>* out_of_range() const { return left_range_ ? &out_of_range_ : nullptr; }

 private:
  /// What a residual is held to.
  struct Targets {
    double reference;   ///< rtol is relative to this
    double weak_rows;   ///< see LinearSolver::target_for_weak_rows
    double floor;       ///< round-off
    double weak_floor;  ///< the round-off of the weak rows; no step need aim lower
  };

  void iterate(Array<double>& x, const NewtonSettings& settings, StepMixing* mixing, NewtonResult& result);
  /// Adds the rest of the shift to the residual through the present Jacobian, and returns the norm.
  double lift(bool replaces_last);
  /// Moves x by what the earlier solves suggest, if that lowers `norm` well.
  bool improve_guess(Array<double>& x, EarlierSolves& earlier, double& norm);
  /// Puts the residual, with the rest of the shift taken linearly, into residual_, and returns its norm.
  double evaluate(const Array<double>& x, double shift_left);
  Targets targets_at(const Array<double>& x, double first_norm, double norm);
  /// Why x has converged; `none` if it has not. `settled` means that the last step was solved to the target.
  StopReason verdict(const Array<double>& x, double norm, const Targets& targets, bool settled, bool is_guess);
  /// search_line, after any mixing of the step.
  bool take_step(Array<double>& x, LineSearch kind, StepMixing* mixing, double& norm);
  /// Moves x along the step, and updates `norm`. False if no length serves.
  bool search_line(Array<double>& x, LineSearch kind, double& norm);
  /// Puts that part of the step into trial_, and evaluates it.
  double try_length(const Array<double>& x, double length);
  /// The length at which the residual is about orthogonal to the step, which was last tried at `length` and gave
  /// `norm`. Their product is `first_slope` at x. The last try is at the result.
  double find_least_energy(const Array<double>& x, double first_slope, double length, double& norm);

  NonlinearSystem* system_;
  LinearSolver* solver_;
  Dofs* dofs_;
  const Array<double>* shift_ = nullptr;
  double shift_left_ = 0;  ///< the part of it that x has yet to take
  Array<double> residual_;
  Array<double> step_;  ///< with the opposite sign
  Array<double> trial_;
  Array<double> out_of_range_;
  bool left_range_ = false;
  Array<double> lifted_;  ///< the Jacobian times the shift
};

}  // namespace lobatto
