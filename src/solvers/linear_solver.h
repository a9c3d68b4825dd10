#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "operators/diagonal.h"
#include "solvers/krylov/krylov_iteration.h"
#include "solvers/krylov/petsc_krylov.h"
#include "solvers/krylov/rough_diagonal.h"
#include "solvers/method_choice.h"
#include "solvers/multigrid.h"
#include "solvers/settings.h"

namespace lobatto {

struct WarmStart;

/// The result is finite if the entries are, unless they are close to overflowing. Collective.
double one_norm(const Dofs& dofs, const Array<double>& vector);
/// Rescales the vector if the squares of its entries would overflow or underflow. Collective.
double two_norm(const Dofs& dofs, const Array<double>& vector);

/// An operator, and what its preconditioner is made from.
struct LinearSystem {
  Form form;
  /// For multigrid: the approximation's levels, or else the form's. Each degree is asked for once.
  CoarseForms coarse_forms = nullptr;
  /// For a form that is not symmetric, GMRES runs in place of conjugate gradients, and there should be an
  /// approximation.
  bool symmetric = true;
  /// A symmetric positive definite form on the same Dofs, to precondition with. An operator that changes needs one with
  /// stored data of its own, so that a preconditioner that is kept stays whole.
  std::optional<Form> approximation = std::nullopt;
  /// Called before the preconditioner is rebuilt, once it has released its stored data. Stored data that nothing else
  /// holds are then recomputed.
  std::function<void()> before_refresh = nullptr;
  /// For a form that may be indefinite, conjugate gradients give way to GMRES once they meet a direction of negative
  /// energy.
  bool definite = true;
  /// The caller's own, in place of multigrid, Jacobi or AMG. It is asked for again in FP64 if FP32 fails.
  std::function<std::unique_ptr<Preconditioner>(Precision)> preconditioner = nullptr;
  /// For an approximation that may not be positive definite: called when its preconditioner has failed. It switches
  /// to an approximation that is, or returns false if it had done so already.
  std::function<bool()> make_definite = nullptr;
  /// Whether an iteration that has stalled should end the solve, since the caller has an easier system to try.
  std::function<bool()> may_give_up = nullptr;
  /// Turns a preconditioner for the approximation into one for the form.
  std::function<std::unique_ptr<Preconditioner>(std::unique_ptr<Preconditioner>)> adapt = nullptr;
  /// Beside a preconditioner of the caller's own: the positive definite form that the direct solver factorises.
  std::function<Form()> to_factorise = nullptr;
  /// Only for a form with convection, which no symmetric approximation can stand for: the form without its terms in
  /// second derivatives, which are dear. The direct solver then factorises the whole form by LU, and a multigrid cycle
  /// is followed by steps of GMRES on this one.
  std::optional<Form> convection = std::nullopt;
  int gmres_cycle = 30;  ///< the iterations after which GMRES restarts at first
};

/// Solves A x = b, with 0 at the fixed entries. FP32 inside the preconditioner needs the form to be scaled so that its
/// larger entries are about 1. Everything is collective.
class LinearSolver {
 public:
  /// Starts compiling. With `warm`, which is for an operator that will not change, it starts from what an earlier
  /// solver has left there, and leaves the same to the next.
  LinearSolver(LinearSystem system, const SolverSettings& settings, std::shared_ptr<WarmStart> warm = nullptr);
  /// For a symmetric positive definite form.
  LinearSolver(Form form, CoarseForms coarse_forms, const SolverSettings& settings)
      : LinearSolver(LinearSystem{std::move(form), std::move(coarse_forms)}, settings) {}

  /// Sets the preconditioner up. Throws BadDiagonal.
  void prepare();

  Operator<double>& matrix() { return matrix_; }
  const Form& form() const { return system_.form; }
  /// See LinearSystem::convection.
  const std::optional<Form>& convection() const { return system_.convection; }
  const SolverSettings& settings() const { return settings_; }
  /// False if the preconditioner could not be set up.
  bool is_set_up() const { return krylov_ || petsc_; }
  /// Null if there is none. A solve or a refresh may replace it.
  Preconditioner* preconditioner() { return preconditioner_.get(); }
  PreconditionerUsed preconditioner_used() const;

  /// Overwrites x, for a b of finite one_norm. The residual that is reported, and held to rtol, is recomputed from x.
  SolveResult solve(const Array<double>& b, Array<double>& x) { return solve(b, x, settings_.rtol); }
  SolveResult solve(const Array<double>& b, Array<double>& x, double rtol);
  /// From the x that is given.
  SolveResult solve_from_guess(const Array<double>& b, Array<double>& x) {
    return solve_from(Start::guess, b, x, settings_.rtol);
  }

  /// Frees the iteration's vectors until the next solve.
  void rest();

  /// Call it once the form's stored data have been refreshed. The preconditioner is reused until that has cost as
  /// many extra iterations as a set-up is worth. Then solve() rebuilds it, and may throw BadDiagonal.
  void operator_changed();

  /// Sets the preconditioner up again now. Nothing is compiled, and no space is made. Throws BadDiagonal.
  void refresh();

  /// What the solver has learnt from earlier solves. A run that is to go on bit for bit must restore it.
  struct Memory {
    double iterations_per_digit = 0;  ///< of the residual, in the first solve after a set-up; 0 before that solve
    double extra_iterations = 0;      ///< what later solves have needed beyond that rate, in all
    bool is_stale = false;            ///< the operator has changed since the preconditioner was set up
    bool indefinite = false;          ///< GMRES has taken over from conjugate gradients
    bool is_robust = false;           ///< multigrid has been rebuilt in FP64, with better eigenvalue estimates
    int method = -1;                  ///< the degree that is factorised, as in CostModel; -1 before the first choice
    bool cannot_factorise = false;    ///< a factorisation has failed, and multigrid has taken over again
    double solves = 0;                ///< with this method
    double iterations = 0;            ///< of those solves
    double stale_solves = 0;          ///< those of them that began with a preconditioner that was out of date
  };
  const Memory& memory() const { return memory_; }
  /// Before prepare().
  void restore(const Memory& memory);

  /// The residual norm at which the rows with small diagonal entries have converged too. Where coefficients differ
  /// hugely, the rows with large entries make up |b|, so that rtol |b| says nothing about the others.
  double target_for_weak_rows(const Array<double>& x, double rtol) const;
  /// About 10 eps |A||x|. Like target_for_weak_rows, it uses the diagonal from the last measure_diagonal().
  double round_off_floor(const Array<double>& x) const;
  /// Assembles the diagonal again, if the operator has changed.
  void measure_diagonal();

 private:
  /// `reached` means that what is left above the target is round-off; `advanced` promises nothing. One that has
  /// `stalled` is slow enough to try a better preconditioner, and one that has `stagnated` will never converge. One
  /// that is `outpaced` has been stopped for a method that is likely to finish sooner.
  enum class Ending { reached, advanced, out_of_iterations, outpaced, stalled, stagnated, diverged, broke_down };
  static StopReason reason_for(Ending failure);

  /// Chooses the smoother and the first method, and makes their preconditioner.
  void choose_preconditioner();
  /// False if the warm start has no preconditioner that is worth trying.
  bool inherit_preconditioner();
  /// Sets up a preconditioner of its own, in place of one that it has inherited.
  void disinherit();
  SolveResult solve_warm(const Array<double>& b, Array<double>& x, double rtol);

  const Form& approximation() const { return system_.approximation ? *system_.approximation : system_.form; }
  const Form& level(int degree);
  bool is_direct() const { return choice_ && choice_->is_direct(memory_.method); }
  bool is_multilevel() const;
  bool uses_cg() const;
  std::unique_ptr<Preconditioner> make_preconditioner();
  /// Lets go of the present one first. It is not yet prepared.
  void replace_preconditioner();
  std::unique_ptr<Preconditioner> named_preconditioner(Precision precision);
  void prepare_iteration();
  void prepare_preconditioner();
  void start_iteration();
  /// Sets up a preconditioner from a definite approximation, if this one may not be.
  bool fall_back_to_definite();
  /// Moves to a more robust preconditioner, if there is one.
  bool strengthen(const std::string& reason);
  bool may_change_method() const { return choice_ && choice_->is_free() && !memory_.cannot_factorise; }
  /// The work to come, which is taken to be as much as there has been.
  Demand demand() const { return {.solves = memory_.solves + 1, .operator_changes = has_changing_operator()}; }
  bool has_changing_operator() const { return memory_.stale_solves > memory_.solves / 4 || !system_.definite; }
  /// A method that would be sooner done than the present one, if that needs so many more iterations for this solve.
  std::optional<int> faster_method(double iterations);
  /// False if there is no `method`.
  bool change_over(std::optional<int> method, const char* reason);
  /// Goes back to multigrid, if the factorisation that has failed was the solver's own choice.
  bool give_up_factorising(const char* reason);
  /// Refreshes a preconditioner that is out of date, or else strengthens it.
  bool recover(Ending ending);
  /// What a set-up of the preconditioner costs, in iterations. It is an estimate, since timing it would make runs
  /// differ.
  int set_up_cost() const;
  /// The same, with any factorisation.
  int rebuilding_cost();
  void note_convergence_rate(int iterations, double reduction);
  /// How many iterations a stale preconditioner may take to reduce the residual by this factor.
  int allowance(double reduction);

  /// A guess in x is used if its residual is smaller than that of 0.
  enum class Start { zero, guess };
  SolveResult solve_from(Start start, const Array<double>& b, Array<double>& x, double rtol);
  /// For the right-hand side `factor` b.
  SolveResult solve_scaled(Start start, double factor, const Array<double>& b, Array<double>& x, double rtol);
  Ending iterate(Array<double>& x, double norm, double target, double reference, int& iterations);
  Ending iterate_with_petsc(Array<double>& x, double reduction, int& iterations);

  /// The factor by which the residual may rise harmlessly when no preconditioner scales the rows.
  double unscaled_growth() const;
  double recompute_residual(double factor, const Array<double>& b, const Array<double>& x);

  LinearSystem system_;
  std::map<int, Form> levels_;  ///< by degree
  SolverSettings settings_;
  SmootherChoice smoother_;
  bool has_logged_smoother_ = false;
  std::optional<MethodChoice> choice_;  ///< absent if nothing may be factorised
  std::optional<int> faster_;           ///< the method that has outpaced an iteration
  Memory memory_;
  bool diagonal_is_stale_ = true;
  bool is_resting_ = false;
  Operator<double> matrix_;
  Diagonal diagonal_;
  RoughDiagonal rough_diagonal_;
  std::shared_ptr<WarmStart> warm_;
  bool is_inherited_ = false;  ///< the preconditioner is the warm start's
  bool has_solved_ = false;
  std::shared_ptr<Preconditioner> preconditioner_;
  std::unique_ptr<KrylovIteration> krylov_;
  std::unique_ptr<PetscKrylov> petsc_;
  Array<double> residual_;
};

}  // namespace lobatto
