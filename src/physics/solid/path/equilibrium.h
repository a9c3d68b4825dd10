#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "physics/solid/connections/tightening.h"
#include "physics/solid/path/internal_forces.h"
#include "physics/solid/path/path_loads.h"
#include "physics/solid/path/stability.h"

namespace lobatto {

/// The balance of a solid's internal forces and springs against its loads, along a path. The constructor's arguments
/// must outlive it. All methods are collective.
class Equilibrium final : public NonlinearSystem {
 public:
  /// Starts compiling the kernels.
  Equilibrium(const SolidCase& input, const SolidModel& model, DiscreteSolid& solid, InternalForcesList terms);

  // LoadPathProblem documents the methods that have the same name there.

  /// Returns false if a coefficient is out of its range. Throws BadDiagonal.
  bool prepare(State* saved);
  State empty_state() const;
  State state() const;
  LinearSolver& solver() { return solver_; }

  NewtonResult attempt(const LoadLevel& level);
  std::optional<StepFault> examine(const NewtonResult& result, bool is_smallest);
  void accept();
  void reject();

  bool is_stable() { return !tests_stability_ || stability_at(displacement_) == Stability::stable; }
  bool is_giving_way() const { return is_giving_way_ || has_run_away_; }

  /// The last accepted equilibrium.
  Solution solution();
  void linearize_at_equilibrium();

  // The methods from here to residual() are for time steps.
  InternalForces& term(std::size_t index) { return *terms_[index]; }
  const Array<double>& displacement() const { return displacement_; }
  const Array<double>& attempted() const { return attempted_; }
  const LoadLevel& reached() const { return reached_; }
  const PathLoads& loads() const { return loads_; }
  /// Takes this for the last accepted state, although it is in no equilibrium.
  void start_from(const Array<double>& displacement, const LoadLevel& level);
  /// Makes the last accepted state the attempted one.
  void begin_attempt();
  /// Takes the attempt on to a later time, guessing that the body keeps this velocity. The constrained entries move by
  /// `shift`. The history stays as it is.
  NewtonResult advance(const LoadLevel& level, const Array<double>& velocity, const Array<double>& shift);
  /// Keeps nothing of it but any pressure unknowns, which follow the loads at once.
  void abandon_attempt();
  /// A factor on the residual.
  void set_weight(double weight) { weight_ = weight; }
  /// Has it set up again at the next Jacobian.
  void renew_preconditioner() { needs_refresh_ = true; }

  void residual(const Array<double>& x, Array<double>& r) override;
  void linearize(const Array<double>& x) override;
  std::optional<double> balanced_forces() const override;

 private:
  /// Adds the springs and any coupling.
  Form completed(Form form, int points, FormRole role) const;
  Form jacobian();
  LinearSystem linear_system();
  void set_level(const LoadLevel& level);
  /// Returns whether the Jacobian has changed.
  bool linearize_terms(const Array<double>& x);
  void at_jacobians_load(const std::function<void()>& action);
  bool overstates_forces() const;
  void find_translation();
  void restore(State& saved);
  NewtonResult solve(const LoadLevel& level, const Array<double>* shift);

  /// Tightens the bolts, in steps if need be, and locks them. Throws NoAnswer. It is in equilibrium_bolts.cpp.
  void tighten_bolts();

  // These are in equilibrium_checks.cpp.
  std::optional<Operator<double>> jacobian_for_stability();
  std::optional<Form> symmetric_part();
  std::vector<Form> masses() const;
  /// Whether the attempt's total change points against its first Newton step.
  bool has_turned_back();
  /// Leaves the Jacobian linearized at `displacement`.
  Stability stability_at(const Array<double>& displacement);
  /// A solver with lobatto's own preconditioner, unless the case asks for none. The main solver may use PETSc's.
  LinearSolver& solver_for_stability();
  std::optional<StepFault> check_path(const NewtonResult& result, bool is_smallest);

  const SolidCase* input_;
  const SolidModel* model_;
  const DiscreteSolid* solid_;
  const SolidForms& forms_;
  int points_;
  std::shared_ptr<Dofs> dofs_;
  InternalForcesList terms_;
  InternalForces::Traits traits_;  ///< of their sum
  bool tests_stability_;
  bool is_heated_;
  PathLoads loads_;
  BoltLocks bolt_locks_;
  std::vector<std::vector<SubOperator>> term_jacobians_;
  Form jacobian_;
  LinearSolver solver_;
  std::optional<LinearSolver> spare_solver_;            ///< used if PETSc owns the main preconditioner
  std::optional<Operator<double>> stability_jacobian_;  ///< if it is not the solver's
  StabilityTest stability_test_;
  std::optional<Operator<double>> springs_;
  Newton newton_;
  Array<double> share_;       ///< of the forces
  double residual_norm_ = 0;  ///< of the last residual, fixed rows included
  Array<double> displacement_;
  LoadLevel reached_;  ///< at which `displacement_` is in equilibrium
  LoadLevel level_;
  Array<double> attempted_;
  Array<double> first_step_;  ///< the attempt's first Newton step, before any shortening
  int jacobians_ = 0;         ///< the number of Jacobians in this attempt
  bool is_attempting_ = false;
  bool awaits_first_step_ = false;
  bool stays_relaxed_ = false;
  bool is_giving_way_ = false;
  bool has_run_away_ = false;  ///< at small strain, the last attempt has failed with its displacement out of range
  bool needs_refresh_ = false;
  double weight_ = 1;
  double largest_imbalance_ = 0;  ///< at the start of any step so far
};

}  // namespace lobatto
