#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/scalar/contact.h"
#include "physics/heat/fixed_values.h"
#include "physics/heat/refinement.h"
#include "physics/heat/varying_terms.h"
#include "solvers/preconditioners/added_diagonal.h"
#include "solvers/time/transient_system.h"

namespace lobatto {

/// The equations of a nonlinear or transient heat model, for Newton's method and the time stepper, with their linear
/// solver. Vectors hold the rise, which is the temperature minus the model's datum. The preconditioner has its own
/// terms, frozen at the state that it was last set up for. All methods are collective.
class HeatEquations final : public TransientSystem {
 public:
  /// Starts compiling the kernels. `typical_shift` is 0 for a steady model.
  HeatEquations(const HeatCase& input, const std::shared_ptr<HeatSpaces>& spaces, double typical_shift = 0);

  Dofs& dofs() const { return *level_->dofs; }
  LinearSolver& solver() { return *solver_; }

  void set_stage(const Stage& stage, const Array<double>& start, const Array<double>& carried) override;
  void set_steady(double time);
  void stored_since_start(const Array<double>& x, Array<double>& stored) override;
  bool capacity_varies_in_time() const override;
  bool is_stable() override;
  void limit_step(const Array<double>& x, Array<double>& trial) override;
  /// Whether a conductivity jumps with T, or latent heat is carried.
  bool has_jumps() const;
  /// Smooths those jumps over `width` degrees on either side.
  void set_smoothing(double width);
  const Array<double>& fixed_values(double time) override { return fixed_.at(time); }
  void residual(const Array<double>& x, Array<double>& r) override;
  /// The same, with the heat of any coupled physics as it is.
  void own_residual(const Array<double>& x, Array<double>& r);
  /// Brings any coupled physics up to x, at the stage's time. False if they have no solution there.
  bool lead(const Array<double>& x);
  bool has_partial_jacobian() const override { return model_->is_coupled_both_ways(); }
  void linearize(const Array<double>& x) override;

  /// Prepares the solver for the Jacobian at x and the current stage, with a preconditioner for the `frozen` state.
  /// Returns false if a coefficient is out of range there.
  bool prepare(const StageTime& stage_time, const Array<double>& frozen, const Array<double>& x,
               const LinearSolver::Memory& memory = {});
  const StageTime& frozen_stage_time() const { return frozen_forms_.stage_time(); }
  const Array<double>& frozen_temperature() const { return *frozen_temperature_; }

  /// The factor on the equations; see System::scale.
  double scale() const { return forms_.scale(); }
  /// After is_stable() has returned false, a vector whose minimum is where the disturbance grows.
  const Array<double>& instability() const { return response_; }

  /// Refines solutions of the current stage.
  HeatRefinement& refinement() { return *refinement_; }

 private:
  Form approximation(int degree);
  /// Sets the state that the preconditioner's next set-up will use.
  void freeze(const StageTime& stage_time, const Array<double>& temperature);
  void update_load();

  const HeatModel* model_;
  const HeatSpaces::Level* level_;
  int points_;
  HeatForms forms_, frozen_forms_;
  VaryingHeatTerms varying_, frozen_varying_;
  SoftContacts soft_contacts_;
  FixedTemperatures fixed_;
  std::shared_ptr<Array<double>> start_, frozen_temperature_;
  /// Their values at the nodes, for the terms that read them as data. Without ties they are the same arrays.
  std::shared_ptr<Array<double>> start_values_, frozen_values_;
  std::shared_ptr<StoredData> frozen_data_;
  Form linear_form_;
  HeatBalance balance_;
  /// The residual is matrix_ x - known_ + varying_residual_(x).
  std::optional<Operator<double>> matrix_, varying_residual_, load_operator_;
  std::optional<Operator<double>> capacity_, varying_storage_;  ///< a transient model has one, or with a flow both
  std::optional<Operator<double>> feedback_;                    ///< only if the model may run away
  std::optional<AddedDiagonal> melting_;                        ///< the slope of the latent heat at nodes
  std::optional<LinearSolver> solver_;
  std::optional<HeatRefinement> refinement_;
  /// `known_` has all terms that do not depend on x. In a coupled case the load may, and is left out.
  Array<double> load_, known_, scratch_;
  Array<double> response_;
  std::vector<double> barriers_;  ///< the rises at peaks of the conductivity, where limit_step stops a step
  double smoothing_ = 0;
  std::optional<double> load_time_;
  const Array<double>* linearized_at_ = nullptr;
  bool stage_is_new_ = false;
};

}  // namespace lobatto
