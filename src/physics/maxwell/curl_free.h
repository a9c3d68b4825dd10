#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "physics/maxwell/forms.h"
#include "solvers/linear_solver.h"

namespace lobatto {

/// The null space of a singular operator: the fields with no curl that vanish on the walls and in the conductors. Those
/// are gradients, and harmonic fields where the mesh has holes or several walls. Projections on it are orthogonal in
/// mass(), and in FP64. Everything is collective.
class CurlFreeFields {
 public:
  /// `weights` has the mass matrix's coefficient for each material. What a projection leaves is `tolerance` of the
  /// vector, or so. Starts compiling.
  CurlFreeFields(MaxwellForms& forms, const std::vector<Expression>& weights, double tolerance);

  const Form& mass() const { return mass_form_; }
  double mass_scale() const { return scale_; }
  int harmonic_count() const { return static_cast<int>(harmonic_.size()); }

  /// Throws BadDiagonal.
  void prepare();

  /// Leaves a load that the operator can balance. Returns the squared norm, in the inverse of mass(), of what went.
  double remove_from_load(Array<double>& b);

  /// Its fixed entries stay as they are.
  void remove_from_field(Array<double>& x);

 private:
  struct Harmonic {
    Array<double> field;  ///< of mass 1
    Array<double> load;   ///< mass() times it
  };

  std::shared_ptr<Dofs> potentials(int degree);
  /// Sets `potential_` to that of the gradient which is nearest to a load, and returns that gradient's squared norm.
  double find_potential(const Array<double>& load);
  void add_harmonic(Array<double> field);

  MaxwellForms* forms_;
  std::shared_ptr<Dofs> dofs_;
  double tolerance_;
  double scale_;
  Form mass_form_;
  Operator<double> mass_;
  Diffusion laplacian_;
  std::vector<Batch> held_;                  ///< where potentials are 0
  std::vector<std::vector<double>> lowest_;  ///< the harmonic fields but for gradients, at degree 1, until prepare()
  std::optional<Operator<double>> prolongation_;
  std::optional<DiscreteGradient> gradient_;
  std::optional<LinearSolver> solver_;
  std::vector<Harmonic> harmonic_;
  Array<double> source_, potential_, load_;
};

}  // namespace lobatto
