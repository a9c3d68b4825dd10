#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/scalar/contact.h"
#include "physics/heat/fixed_values.h"
#include "physics/heat/refinement.h"
#include "physics/heat/varying_terms.h"
#include "solvers/time/transient_system.h"

namespace lobatto {

/// A nonlinear or transient heat model as Newton's method and the time steps see it, with its linear solver. Vectors
/// hold the rise over the model's datum. The preconditioner has terms of its own, which stay at the state that it was
/// last set up for. Everything is collective.
class HeatEquations final : public TransientSystem {
 public:
  /// Starts compiling. A steady model has no `typical_shift`.
  HeatEquations(const HeatCase& input, const std::shared_ptr<HeatSpaces>& spaces, double typical_shift = 0);

  Dofs& dofs() const { return *level_->dofs; }
  LinearSolver& solver() { return *solver_; }

  void set_stage(const Stage& stage, const Array<double>& start, const Array<double>& carried) override;
  void set_steady(double time);
  void stored_since_start(const Array<double>& x, Array<double>& stored) override;
  bool is_stable() override;
  void limit_step(const Array<double>& x, Array<double>& trial) override;
  bool conductivity_jumps() const { return varying_.has_transitions(); }
  /// Spreads those jumps over this many degrees on either side.
  void set_blur(double blur);
  const Array<double>& fixed_values(double time) override { return fixed_.at(time); }
  void residual(const Array<double>& x, Array<double>& r) override;
  void linearize(const Array<double>& x) override;

  /// Prepares the solver for the Jacobian at x and the present stage, with a preconditioner for the `frozen` state.
  /// False if a coefficient is out of its range there.
  bool prepare(const Instant& instant, const Array<double>& frozen, const Array<double>& x,
               const LinearSolver::Memory& memory = {});
  const Instant& frozen_instant() const { return frozen_forms_.instant(); }
  const Array<double>& frozen_temperature() const { return *frozen_temperature_; }

  /// What the equations are multiplied by.
  double scale() const { return forms_.scale(); }
  /// After is_stable() has said no: a vector that is least where the disturbance grows.
  const Array<double>& instability() const { return response_; }

  /// Of solutions at the present stage.
  HeatRefinement& refinement() { return *refinement_; }

 private:
  Form approximation(int degree);
  /// Has the preconditioner's next set-up be for this state.
  void freeze(const Instant& instant, const Array<double>& temperature);
  void update_load();

  const HeatModel* model_;
  const HeatSpaces::Level* level_;
  int points_;
  HeatForms forms_, frozen_forms_;
  VaryingHeatTerms varying_, frozen_varying_;
  SoftContacts soft_contacts_;
  FixedTemperatures fixed_;
  std::shared_ptr<Array<double>> start_, frozen_temperature_;
  std::shared_ptr<StoredData> frozen_data_;
  Form linear_form_;
  VaryingHeatTerms::Balance balance_;
  /// The residual is the first of these, less `known_`, plus the second.
  std::optional<Operator<double>> matrix_, varying_residual_, load_operator_;
  std::optional<Operator<double>> capacity_, varying_storage_;  ///< a transient model has one of them
  std::optional<Operator<double>> feedback_;                    ///< if the model may run away
  std::optional<LinearSolver> solver_;
  std::optional<HeatRefinement> refinement_;
  Array<double> load_, known_, scratch_;  ///< `known_` is all that does not depend on x
  Array<double> response_;
  std::vector<double> barriers_;  ///< for limit_step
  std::optional<double> load_time_;
  const Array<double>* linearized_at_ = nullptr;
  bool stage_is_new_ = false;
};

}  // namespace lobatto
