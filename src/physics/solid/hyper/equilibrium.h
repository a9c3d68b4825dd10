#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/systems/load_path.h"
#include "physics/solid/discrete.h"
#include "physics/solid/hyper/materials.h"
#include "physics/solid/hyper/stability.h"
#include "solvers/newton.h"

namespace lobatto {

/// The balance of forces on a hyperelastic body, at a factor of its loads and prescribed displacements. The
/// constructor's arguments must outlive it. All methods are collective.
///
/// The unknown is the displacement minus a translation that is common to the supports, and grows with the load factor.
/// So a large rigid translation costs neither digits nor load steps.
class Equilibrium final : public NonlinearSystem {
 public:
  /// Starts compiling the kernels.
  Equilibrium(const SolidCase& input, const HyperelasticModel& model, const DiscreteSolid& solid);

  // LoadPathProblem documents the methods that have the same name there.
  void prepare(State* saved);
  static State empty_state();
  State state() const;
  LinearSolver& solver() { return solver_; }

  NewtonResult attempt(double load_factor);
  void accept();
  void reject();

  std::optional<StepFault> examine(const NewtonResult& result, bool is_smallest);
  /// The stability of the last accepted equilibrium.
  Stability stability() { return stability_at(displacement_); }
  bool is_giving_way() const { return is_giving_way_; }

  /// The last accepted equilibrium, with the translation added back.
  Solution solution();
  void linearize_at_equilibrium() { body_.linearize(displacement_); }

  void residual(const Array<double>& x, Array<double>& r) override;
  void linearize(const Array<double>& x) override;
  std::optional<double> balanced_forces() const override;

 private:
  Hyperelasticity::SpinParts spin_parts() const;
  Form internal_forces() const;
  Form tangent(const std::shared_ptr<Dofs>& dofs, int points, Hyperelasticity::Data data);
  Form jacobian();
  LinearSystem linear_system();
  void check_coefficients();
  void at_jacobians_load(const std::function<void()>& action);
  /// Makes the unknown relative to this translation.
  void translate(const Point& translation);
  std::optional<Form> symmetric_part() const;
  std::vector<Form> masses() const;
  /// Whether the attempt's total change points against its first Newton step.
  bool has_turned_back();
  /// Leaves the Jacobian linearized at `displacement`.
  Stability stability_at(const Array<double>& displacement);
  /// A solver with lobatto's own preconditioner, unless the case asks for none. The main solver may use PETSc's.
  LinearSolver& solver_for_stability();
  Array<double> given_values() const;
  Array<double> shift_to(double load_factor) const;

  const SolidCase* input_;
  const HyperelasticModel* model_;
  std::span<const Restraint> restraints_;
  int points_;
  const SolidForms& forms_;
  std::shared_ptr<Dofs> dofs_;
  Hyperelasticity body_;
  bool is_heated_;
  double body_size_;
  Hyperelasticity::SpinParts spin_parts_;
  std::vector<SubOperator> pressure_parts_;  ///< the last parts of the Jacobian
  Form jacobian_;
  LinearSolver solver_;
  std::optional<LinearSolver> spare_solver_;  ///< used if PETSc owns the main preconditioner
  StabilityTest stability_test_;
  Operator<double> forces_;
  Operator<double> loading_;
  Newton newton_;
  Array<double> dead_load_;  ///< includes the springs' force against the translation
  double dead_load_norm_ = 0;
  double residual_norm_ = 0;  ///< of the last residual, fixed rows included
  bool has_moving_supports_ = false;
  Point translation_{};  ///< at the full load
  Array<double> displacement_;
  double reached_ = 0;  ///< the load factor at which `displacement_` is in equilibrium
  Array<double> attempted_;
  Array<double> first_step_;  ///< the attempt's first Newton step, before any shortening
  int jacobians_ = 0;         ///< the number of Jacobians in this attempt
  bool is_attempting_ = false;
  bool awaits_first_step_ = false;
  bool stays_relaxed_ = false;
  bool is_giving_way_ = false;
  bool has_failed_ = false;  ///< the preconditioner may have been set up at a diverged iterate
};

}  // namespace lobatto
