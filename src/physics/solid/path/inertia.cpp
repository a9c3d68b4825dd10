#include "physics/solid/path/inertia.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "kernels/laws/mass.h"
#include "operators/vector_updates.h"
#include "physics/solid/mixed/linear_system.h"
#include "physics/solid/mixed/saddle_point.h"

namespace lobatto {

Inertia::Inertia(const DiscreteSolid& solid, double alpha, double beta)
    : solid_(&solid),
      alpha_(alpha),
      beta_(beta),
      mass_form_(solid.forms.mass(solid.dofs, solid.points, solid.forms.scale())),
      mass_(mass_form_),
      factor_on_device_(Array<double>::zeros(solid.dofs->device(), 1)),
      frozen_factor_on_device_(Array<double>::zeros(solid.dofs->device(), 1)),
      known_displacement_(solid.dofs->zeros<double>()),
      known_velocity_(solid.dofs->zeros<double>()),
      trial_{solid.dofs->zeros<double>(), solid.dofs->zeros<double>()} {
  if (beta > 0) stiffness_.emplace(whole_stiffness(solid));
}

void Inertia::set_shift(double shift) {
  held_ = nullptr;
  if (std::exchange(shift_, shift) == shift) return;
  factor_ = weight() * shift * (shift + alpha_);
  factor_on_device_.upload(std::array{factor_});
  has_changed_ = true;
}

void Inertia::set_frozen_factor(double factor) {
  frozen_factor_ = factor;
  frozen_factor_on_device_.upload(std::array{factor});
}

// The differences come first, so that a short step loses no more digits than it must.
void Inertia::find_rates(const Array<double>& u, Rates& rates) const {
  rates.velocity.copy_from(u);
  add_multiple(rates.velocity, -1, known_displacement_);
  rescale(rates.velocity, shift_);
  rates.acceleration.copy_from(rates.velocity);
  add_multiple(rates.acceleration, -1, known_velocity_);
  rescale(rates.acceleration, shift_);
  // A pressure has no mass, and only the damping of the stiffness reads its rate.
  solid_->zero_pressures(rates.acceleration);
  if (!stiffness_) solid_->zero_pressures(rates.velocity);
}

void Inertia::forces(const Array<double>& u, Array<double>& r) {
  if (held_ != nullptr) {
    trial_.velocity.copy_from(held_->velocity);
    trial_.acceleration.copy_from(held_->acceleration);
  } else {
    find_rates(u, trial_);
  }
  if (alpha_ > 0) add_multiple(trial_.acceleration, alpha_, trial_.velocity);
  mass_.apply_to_all_rows(trial_.acceleration, r);
  if (!stiffness_) return;
  stiffness_->apply_to_all_rows(trial_.velocity, trial_.acceleration);
  add_multiple(r, beta_, trial_.acceleration);
}

double Inertia::norm_of(const Array<double>& x) {
  mass_.apply_to_all_rows(x, trial_.acceleration);
  return std::sqrt(std::max(0.0, solid_->dofs->dot(x, trial_.acceleration)));
}

std::vector<SubOperator> Inertia::shifted(Form mass, const Array<double>& factor) {
  for (SubOperator& part : mass.parts)
    with_dimension<2>(mass.test->components(), [&](auto components) {
      part.set_linear_law(kernels::ShiftedMass<decltype(components)::value>{factor.data()});
    });
  return std::move(mass.parts);
}

// With the points that suffice for the stiffness, the mass of a simplex would be singular.
std::vector<SubOperator> Inertia::approximation(const std::shared_ptr<Dofs>& level, int /*points*/) {
  const int points = std::min(solid_->points, level->space().degree + 2);
  return shifted(solid_->forms.mass(level, points, solid_->forms.scale()), frozen_factor_on_device_);
}

void Inertia::adjust(LinearSystem& system) {
  if (solid_->mixed) allow_for_inertia(system, *solid_->mixed, solid_->forms.scale(), &frozen_factor_);
}

void Inertia::save(State& state) const {
  state.numbers["shift"] = shift_;
  state.numbers["frozen mass factor"] = frozen_factor_;
}

void Inertia::restore(State& state) {
  set_shift(state.number("shift"));
  has_changed_ = false;
  set_frozen_factor(state.number("frozen mass factor"));
}

}  // namespace lobatto
