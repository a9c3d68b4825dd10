#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "physics/maxwell/forms.h"
#include "solvers/linear_solver.h"

namespace lobatto {

/// The null space of a singular curl-curl operator: the curl-free fields that vanish on the walls and in the
/// conductors. These are gradients, and harmonic fields where the mesh has holes or several walls. Projections on this
/// space are orthogonal in mass(), and are computed in FP64. All methods are collective.
class CurlFreeFields {
 public:
  /// `weights` has the mass matrix's coefficient for each material. A projection leaves a curl-free part of about
  /// `tolerance` times the vector. Starts compiling the kernels.
  CurlFreeFields(MaxwellForms& forms, const std::vector<Expression>& weights, double tolerance);

  const Form& mass() const { return mass_form_; }
  double mass_scale() const { return scale_; }
  int harmonic_count() const { return static_cast<int>(harmonic_.size()); }

  /// May throw BadDiagonal.
  void prepare();

  /// Removes the part of a load that the operator cannot balance. Returns that part's squared norm, in the inverse of
  /// mass().
  double remove_from_load(Array<double>& b);

  /// Removes a field's curl-free part. The fixed entries do not change.
  void remove_from_field(Array<double>& x);

 private:
  struct Harmonic {
    Array<double> field;  ///< normalised in mass()
    Array<double> load;   ///< mass() times `field`
  };

  std::shared_ptr<Dofs> potentials(int degree);
  /// Sets `potential_` to the potential whose gradient best matches a load, and returns that gradient's squared norm.
  double find_potential(const Array<double>& load);
  void add_harmonic(Array<double> field);

  MaxwellForms* forms_;
  std::shared_ptr<Dofs> dofs_;
  double tolerance_;
  double scale_;
  Form mass_form_;
  Operator<double> mass_;
  Diffusion laplacian_;
  std::vector<Batch> grounded_;  ///< the entities on which potentials are 0
  /// The harmonic fields up to gradients, at degree 1; emptied by prepare().
  std::vector<std::vector<double>> lowest_;
  std::optional<Operator<double>> prolongation_;
  std::optional<DiscreteGradient> gradient_;
  std::optional<LinearSolver> solver_;
  std::vector<Harmonic> harmonic_;
  Array<double> source_, potential_, load_;
};

}  // namespace lobatto
