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

/// The balance of forces on a hyperelastic body, at a factor of its loads and given displacements. The arguments must
/// outlive it. Everything is collective.
///
/// The unknown is the displacement less a translation that the supports share, which also grows with the factor. So
/// however far they carry the body, that costs neither digits nor load steps.
class Equilibrium final : public NonlinearSystem {
 public:
  /// Starts compiling.
  Equilibrium(const SolidCase& input, const HyperelasticModel& model, const DiscreteSolid& solid);

  // LoadPathProblem describes these.
  void prepare(State* saved);
  static State empty_state();
  State state() const;
  LinearSolver& solver() { return solver_; }

  /// Seeks the equilibrium at `load_factor` from the last one. Follow it with accept() or reject().
  NewtonResult attempt(double load_factor);
  void accept();
  void reject();

  /// What is wrong with an attempt that has converged, if anything. Unless it is the smallest step, a doubt is enough.
  std::optional<StepFault> examine(const NewtonResult& result, bool is_smallest);
  /// Of the last equilibrium.
  Stability stability() { return stability_at(displacement_); }
  /// Whether the last step that was accepted moved the body far more, for its load, than the earlier ones.
  bool is_giving_way() const { return is_giving_way_; }

  /// Of the last equilibrium, with the translation.
  Solution solution();
  void linearize_at_equilibrium() { body_.linearize(displacement_); }

  void residual(const Array<double>& x, Array<double>& r) override;
  void linearize(const Array<double>& x) override;
  std::optional<double> balanced_forces() const override;

 private:
  Form internal_forces() const;
  Form tangent(const std::shared_ptr<Dofs>& dofs, int points, Hyperelasticity::Data data);
  Form jacobian();
  LinearSystem linear_system();
  void check_coefficients();
  void at_jacobians_load(const std::function<void()>& action);
  /// Measures the unknown from this translation.
  void translate(const Point& translation);
  std::optional<Form> symmetric_part() const;
  std::vector<Form> masses() const;
  /// Whether the attempt has ended against the way in which it set out.
  bool has_turned_back();
  /// Leaves the Jacobian at that displacement.
  Stability stability_at(const Array<double>& displacement);
  /// One whose preconditioner is ours, unless the case asks for none.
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
  std::vector<SubOperator> pressure_parts_;  ///< of the Jacobian, and last in it
  Form jacobian_;
  LinearSolver solver_;
  std::optional<LinearSolver> spare_solver_;  ///< for when PETSc has the preconditioner
  StabilityTest stability_test_;
  Operator<double> forces_;
  Operator<double> loading_;
  Newton newton_;
  Array<double> dead_load_;  ///< with the springs' pull against the translation
  double dead_load_norm_ = 0;
  double residual_norm_ = 0;  ///< of the last residual, in every row
  bool has_moving_supports_ = false;
  Point translation_{};  ///< at the full load
  Array<double> displacement_;
  double reached_ = 0;  ///< the factor at which that is in equilibrium
  Array<double> attempted_;
  Array<double> first_step_;  ///< of Newton's method, in full
  int jacobians_ = 0;         ///< of this attempt
  bool is_attempting_ = false;
  bool awaits_first_step_ = false;
  bool stays_relaxed_ = false;
  bool is_giving_way_ = false;
  bool has_failed_ = false;  ///< the preconditioner may be that of a wild iterate
};

}  // namespace lobatto
