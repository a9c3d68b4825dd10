#pragma once

#include <memory>
#include <span>
#include <vector>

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

  /// Throws an Error if a coefficient is out of its range.
  void prepare();

  /// Moves from the last equilibrium to that at `load_factor`, or if that fails, stays.
  NewtonResult advance(double load_factor);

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
  void set_load_factor(double factor);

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
  double load_factor_ = 0;
  bool has_failed_ = false;  ///< the preconditioner may be that of a wild iterate
};

}  // namespace lobatto
