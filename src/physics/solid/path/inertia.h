#pragma once

#include <optional>

#include "physics/solid/discrete.h"
#include "physics/solid/path/internal_forces.h"

namespace lobatto {

/// The forces of inertia and of Rayleigh's damping, M (a + alpha v) + beta K v, in one stage of a time step. There
/// v = s (u - u0) and a = s (v - v0), for a shift s and known vectors u0 and v0. The solid must outlive it.
///
/// Only a linear body may have a beta. Its equations are then divided by 1 + beta s, which leaves K in their Jacobian
/// as it is.
class Inertia final : public InternalForces {
 public:
  struct Rates {
    Array<double> velocity, acceleration;
  };

  Inertia(const DiscreteSolid& solid, double alpha, double beta);

  /// Begins a stage. The caller then fills in u0 and v0.
  void set_shift(double shift);
  double shift() const { return shift_; }
  Array<double>& known_displacement() { return known_displacement_; }
  Array<double>& known_velocity() { return known_velocity_; }
  /// Those of the stage, at its solution u.
  void find_rates(const Array<double>& u, Rates& rates) const;
  /// Ends the stage: the forces are then those of these rates, which must stay in place.
  void hold(const Rates& rates) { held_ = &rates; }

  /// What the sum of all forces must be multiplied by.
  double weight() const { return held_ != nullptr ? 1 : 1 / (1 + beta_ * shift_); }
  /// Whether the preconditioner is for a far longer or shorter step.
  bool has_outgrown_approximation() const { return factor_ > 10 * frozen_factor_ || frozen_factor_ > 10 * factor_; }
  /// The root of x . M x
  double norm_of(const Array<double>& x);

  Traits traits() const override { return {.is_linear = true}; }
  void forces(const Array<double>& u, Array<double>& r) override;
  std::vector<SubOperator> jacobian() override { return shifted(mass_form_, factor_on_device_); }
  bool linearize(const Array<double>& /*u*/) override { return std::exchange(has_changed_, false); }
  std::vector<SubOperator> approximation(const std::shared_ptr<Dofs>& level, int points) override;
  void freeze() override { set_frozen_factor(factor_); }
  void adjust(LinearSystem& system) override;
  void save(State& state) const override;
  void restore(State& state) override;

 private:
  static std::vector<SubOperator> shifted(Form mass, const Array<double>& factor);
  void set_frozen_factor(double factor);

  const DiscreteSolid* solid_;
  double alpha_, beta_;
  Form mass_form_;
  Operator<double> mass_;
  std::optional<Operator<double>> stiffness_;
  double shift_ = 0;
  double factor_ = 0, frozen_factor_ = 0;  ///< of M, in the Jacobian and in the preconditioner
  Array<double> factor_on_device_, frozen_factor_on_device_;
  bool has_changed_ = false;
  Array<double> known_displacement_, known_velocity_;
  const Rates* held_ = nullptr;
  Rates trial_;
};

}  // namespace lobatto
