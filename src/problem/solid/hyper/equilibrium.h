#pragma once

#include <memory>
#include <span>
#include <vector>

#include "problem/restart/checkpoints.h"
#include "problem/solid/forms.h"
#include "problem/solid/hyper/materials.h"
#include "problem/solid/restraints.h"
#include "solvers/newton.h"

namespace lobatto {

/// The balance of forces on a hyperelastic body, at a factor of its loads and given displacements. The arguments must
/// outlive it. Everything is collective.
class Equilibrium final : public NonlinearSystem {
 public:
  /// Starts compiling.
  Equilibrium(const Case& input, const HyperelasticModel& model, std::span<const Restraint> restraints,
              const std::shared_ptr<const Space>& space, Backend& backend);

  /// Starts from the unloaded body, or from what save() gave. Throws an Error if a coefficient is out of its range.
  void prepare(const SavedState* saved);
  /// All that later steps depend on, with two vectors.
  SavedState save() const;

  /// Seeks the equilibrium at `load_factor` from the last one. Follow it with accept() or reject().
  NewtonResult attempt(double load_factor);
  void accept();
  void reject();

  /// After an attempt that has converged: whether it has ended against the way in which it set out.
  bool has_turned_back();
  /// Whether a Jacobian has been seen not to be positive definite.
  bool has_met_instability() const { return solver_.memory().indefinite || body_.is_relaxed(); }
  /// After an attempt that has converged: whether some motion lowers the energy. With pressures there is none to judge
  /// by.
  bool is_unstable();

  const Array<double>& displacement() const { return displacement_; }
  /// Of the last equilibrium, as SupportState wants it.
  std::vector<double> unbalanced_forces();
  /// The Jacobian there.
  SparseRows matrix();

  void residual(const Array<double>& x, Array<double>& r) override;
  void linearize(const Array<double>& x) override;

 private:
  Form internal_forces() const;
  Form tangent(const std::shared_ptr<Dofs>& dofs, int points, Hyperelasticity::Data data);
  Form jacobian();
  LinearSystem linear_system();
  void check_coefficients();
  bool has_negative_direction();

  const Case* input_;
  const HyperelasticModel* model_;
  std::span<const Restraint> restraints_;
  int points_;
  SolidForms forms_;
  std::shared_ptr<Dofs> dofs_;
  Hyperelasticity body_;
  Form jacobian_;
  LinearSolver solver_;
  Operator<double> forces_;
  Operator<double> loading_;
  Newton newton_;
  Array<double> dead_load_;
  Array<double> displacement_;
  double reached_ = 0;  ///< the factor at which that is in equilibrium
  Array<double> attempted_;
  Array<double> first_step_;  ///< of Newton's method, if it has taken another
  int jacobians_ = 0;         ///< of this attempt
  bool stays_relaxed_ = false;
  bool has_failed_ = false;  ///< the preconditioner may be that of a wild iterate
};

}  // namespace lobatto
