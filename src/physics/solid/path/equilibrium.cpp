#include "physics/solid/path/equilibrium.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "mesh/geometry/vectors.h"
#include "operators/links.h"
#include "operators/vector_updates.h"
#include "physics/solid/connections/connections.h"
#include "physics/solid/path/translation.h"

namespace lobatto {
namespace {

/// A step that rotates a slender body raises the residual a lot on its way to the answer, so there is no line search.
/// An attempt that has not converged after these iterations is better cut back.
constexpr NewtonSettings load_step_newton{.max_iterations = 20, .linear = false, .line_search = LineSearch::none};

constexpr std::array translation_names{"translation x", "translation y", "translation z"};

bool has_thermal_strain(const SolidCase& input) {
  const auto expands = [](const SolidMaterialEntry& material) {
    return !material.expansion.is_zero() || (material.orthotropy && !material.orthotropy->expansion.empty());
  };
  return std::any_of(input.materials.begin(), input.materials.end(), expands);
}

InternalForces::Traits traits_of_sum(const InternalForcesList& terms) {
  InternalForces::Traits sum{.is_linear = true, .ignores_translation = true};
  for (const auto& term : terms) {
    const InternalForces::Traits own = term->traits();
    sum = {.is_linear = sum.is_linear && own.is_linear,
           .is_symmetric = sum.is_symmetric && own.is_symmetric,
           .is_finite_strain = sum.is_finite_strain || own.is_finite_strain,
           .is_smooth = sum.is_smooth && own.is_smooth,
           .ignores_translation = sum.ignores_translation && own.ignores_translation};
  }
  return sum;
}

}  // namespace

Equilibrium::Equilibrium(const SolidCase& input, const SolidModel& model, DiscreteSolid& solid,
                         InternalForcesList terms)
    : input_(&input),
      model_(&model),
      solid_(&solid),
      forms_(solid.forms),
      points_(solid.points),
      dofs_(solid.dofs),
      terms_(std::move(terms)),
      traits_(traits_of_sum(terms_)),
      tests_stability_(traits_.is_finite_strain && input.analysis != Analysis::transient),
      is_heated_(has_thermal_strain(input)),
      loads_(model, solid, traits_.is_finite_strain),
      bolt_locks_(model),
      jacobian_(jacobian()),
      solver_(linear_system(), input.solver),
      stability_jacobian_(jacobian_for_stability()),
      stability_test_(
          stability_jacobian_ ? *stability_jacobian_ : solver_.matrix(), symmetric_part(), [this] { return masses(); },
          terms_.front()->pressure_blocks()),
      newton_(*this, solver_),
      displacement_(dofs_->zeros<double>()),
      attempted_(dofs_->zeros<double>()) {
  if (const Form springs = forms_.springs(dofs_, points_); !springs.parts.empty())
    springs_.emplace(springs, Usage::once);
  if (springs_ || terms_.size() > 1) share_ = dofs_->zeros<double>();
  if (tests_stability_) first_step_ = dofs_->zeros<double>();
}

Form Equilibrium::completed(Form form, int points, FormRole role) const {
  for (SubOperator& part : forms_.springs(form.test, points).parts) form.parts.push_back(std::move(part));
  terms_.back()->couple(form, role);
  return form;
}

Form Equilibrium::jacobian() {
  Form form{dofs_, dofs_, {}};
  for (const auto& term : terms_) {
    const std::vector<SubOperator>& parts = term_jacobians_.emplace_back(term->jacobian());
    form.parts.insert(form.parts.end(), parts.begin(), parts.end());
  }
  return completed(std::move(form), points_, FormRole::jacobian);
}

LinearSystem Equilibrium::linear_system() {
  const auto level = [this](int degree) {
    const auto dofs = degree == dofs_->space().degree ? solid_->displacements : forms_.dofs_at(degree);
    bolt_locks_.add(dofs);
    const int points = forms_.level_points(degree, points_);
    Form form{dofs, dofs, {}};
    for (const auto& term : terms_)
      for (SubOperator& part : term->approximation(dofs, points)) form.parts.push_back(std::move(part));
    return completed(std::move(form), points, FormRole::approximation);
  };
  LinearSystem system{jacobian_, level, traits_.is_symmetric, level(dofs_->space().degree)};
  system.make_definite = [this] {
    bool has_changed = false;
    for (const auto& term : terms_) has_changed = term->relax() || has_changed;
    return has_changed;
  };
  system.before_refresh = [this, relax = system.make_definite] {
    at_jacobians_load([this] {
      for (const auto& term : terms_) term->freeze();
    });
    if (stays_relaxed_) relax();
  };
  // Giving up helps only after the first Jacobian: a shorter step has the same first one, but different later ones.
  system.may_give_up = [this] { return is_attempting_ && jacobians_ > 1; };
  for (const auto& term : terms_) term->adjust(system);
  if (Form exact = *system.approximation; terms_.front()->make_exact(exact))
    system.to_factorise = [exact] { return exact; };
  return system;
}

void Equilibrium::set_level(const LoadLevel& level) {
  level_ = level;
  loads_.set_level(level);
  for (const auto& term : terms_) term->set_level(level);
}

bool Equilibrium::linearize_terms(const Array<double>& x) {
  bool has_changed = false;
  for (const auto& term : terms_) has_changed = term->linearize(x) || has_changed;
  return has_changed;
}

void Equilibrium::find_translation() {
  if (!loads_.has_moving_supports() || !traits_.ignores_translation || input_->study.has_time || dofs_->links()) return;
  set_level({});
  linearize_terms(displacement_);
  loads_.translate(common_translation(*solid_, solver_.matrix(), loads_.given_at(0), harmless_translations(*model_)));
}

void Equilibrium::restore(State& saved) {
  Point translation{};
  for (int axis = 0; axis < 3; ++axis) translation[axis] = saved.number_or(translation_names[axis], 0);
  loads_.translate(translation);
  displacement_ = solid_->restored(saved, "displacement");
  reached_ = {saved.number("load factor"), saved.number_or("load time", 0)};
  largest_imbalance_ = saved.number_or("largest imbalance", 0);
  set_level(reached_);
  for (const auto& term : terms_) term->restore(saved);
  solver_.restore(saved.solver_memory());
}

bool Equilibrium::prepare(State* saved) {
  if (jacobian_.coupling && !traits_.is_finite_strain) {
    set_level({});
    terms_.front()->linearize(displacement_);  // contact measures the stiffness of the material at rest
    terms_.front()->freeze();
  }
  set_level({.factor = 1});
  residual(displacement_, attempted_);
  if (!std::isfinite(one_norm(*dofs_, attempted_))) return false;
  saved ? restore(*saved) : find_translation();
  set_level(reached_);
  if (!saved && !traits_.is_finite_strain) {
    terms_.front()->linearize(displacement_);  // the material at rest, for the first preconditioner
    terms_.front()->freeze();
  }
  const bool tightens = !saved && model_->connections->has_preload();
  bolt_locks_.add(dofs_);
  if (tightens) bolt_locks_.open();
  solver_.prepare();
  if (tightens) tighten_bolts();
  bolt_locks_.close();
  return true;
}

void Equilibrium::start_from(const Array<double>& displacement, const LoadLevel& level) {
  displacement_.copy_from(displacement);
  set_level(reached_ = level);
  for (const auto& term : terms_) term->accept(displacement_);
}

void Equilibrium::abandon_attempt() {
  add_multiple(attempted_, -1, displacement_);
  share_.copy_from(attempted_);
  solid_->zero_pressures(share_);
  add_multiple(attempted_, -1, share_);
  add_multiple(displacement_, 1, attempted_);
  set_level(reached_);
}

State Equilibrium::empty_state() const {
  State state;
  solid_->declare(state, "displacement");
  for (const auto& term : terms_) term->declare(state);
  return state;
}

State Equilibrium::state() const {
  State state = empty_state();
  state.numbers["load factor"] = reached_.factor;
  state.numbers["largest imbalance"] = largest_imbalance_;
  state.numbers["load time"] = reached_.time;
  for (int axis = 0; axis < 3; ++axis) state.numbers[translation_names[axis]] = loads_.translation()[axis];
  solid_->save(state, "displacement", displacement_);
  for (const auto& term : terms_) term->save(state);
  return state;
}

Solution Equilibrium::solution() {
  Solution solution{.space = dofs_->shared_space(),
                    .components = dofs_->components(),
                    .values = download_values(*dofs_, displacement_)};
  Array<double> r(dofs_->device(), dofs_->size());
  residual(displacement_, r);
  solution.reactions = at_constrained_nodes(*dofs_, r, 1 / forms_.scale());
  keep_support_forces(*model_, loads_.restraints(), solution.reactions);
  solution = solid_->taken_apart(std::move(solution));
  if (traits_.is_finite_strain) require_small_turns(*model_->connections, solution);
  if (loads_.translation() != Point{}) {
    const Point moved = plus_scaled({}, reached_.factor, loads_.translation());
    solution.remainders.resize(solution.values.size());
    for (std::size_t i = 0; i < solution.values.size(); ++i) solution.add_exactly(i, moved[i % solution.components]);
  }
  for (const auto& term : terms_) term->describe(solution);
  return solution;
}

void Equilibrium::linearize_at_equilibrium() { linearize_terms(displacement_); }

void Equilibrium::residual(const Array<double>& x, Array<double>& r) {
  // The first step is recorded from its first trial, since Newton's method shortens a step that inverts cells.
  if (std::exchange(awaits_first_step_, false)) {
    first_step_.copy_from(x);
    add_multiple(first_step_, -1, displacement_);
  }
  terms_.front()->forces(x, r);
  for (std::size_t i = 1; i < terms_.size(); ++i) {
    terms_[i]->forces(x, share_);
    add_multiple(r, 1, share_);
  }
  if (springs_) {
    springs_->apply_to_all_rows(x, share_);
    add_multiple(r, 1, share_);
  }
  loads_.subtract_from(r);
  if (weight_ != 1) rescale(r, weight_);
  if (overstates_forces()) residual_norm_ = std::sqrt(dofs_->dot(r, r)) + loads_.norm();
  terms_.back()->complete(x, r, is_attempting_);
}

// With a moving support or a thermal strain, the first residual is the force that would hold the rest of the body
// still. That can be any multiple of the reactions, so it is no measure for convergence. With inertia, it is. The
// same goes for the force that would close a gap.
bool Equilibrium::overstates_forces() const { return loads_.has_moving_supports() || is_heated_ || jacobian_.coupling; }

std::optional<double> Equilibrium::balanced_forces() const {
  if (!overstates_forces() || input_->analysis == Analysis::transient) return std::nullopt;
  return residual_norm_;
}

// Runs `action` at the load of the current Jacobian. At finite strain, a step's first Jacobian is that of the last
// equilibrium, so that the step starts along the path's tangent. At the new load it would include the stress of a body
// that is heated and held still, which buckles a slender one.
void Equilibrium::at_jacobians_load(const std::function<void()>& action) {
  if (!tests_stability_ || !is_attempting_ || jacobians_ != 1) return action();
  const LoadLevel level = level_;
  set_level(reached_);
  action();
  set_level(level);
}

void Equilibrium::linearize(const Array<double>& x) {
  ++jacobians_;
  at_jacobians_load([&] {
    if (linearize_terms(x)) solver_.operator_changed();
  });
  if (jacobians_ == 1) solver_.measure_diagonal();
  awaits_first_step_ = tests_stability_ && is_attempting_ && jacobians_ == 1;
  const bool is_outdated = terms_.back()->outdates_preconditioner();
  if (std::exchange(needs_refresh_, false) || is_outdated) solver_.refresh();
}

NewtonResult Equilibrium::solve(const LoadLevel& level, const Array<double>* shift) {
  set_level(level);
  NewtonSettings settings = load_step_newton;
  settings.linear = traits_.is_linear;
  // While the loads are held, the first residual is what the last step has left.
  const bool may_hold = input_->analysis == Analysis::quasistatic;
  if (may_hold) settings.reference = largest_imbalance_;
  for (const auto& term : terms_) term->adjust(settings);
  if (shift != nullptr) terms_.back()->begin_attempt(displacement_, *shift);
  jacobians_ = 0;
  is_attempting_ = true;
  NewtonResult result = newton_.solve(attempted_, settings, shift);
  is_attempting_ = awaits_first_step_ = false;
  // Where contact encloses an incompressible body, the pressure runs away, and its round-off then hides any residual.
  if (solid_->mixed && jacobian_.coupling && result.solve.reason == StopReason::round_off &&
      result.residuals.back() > 1e-3 * std::max(result.first_norm, largest_imbalance_))
    result.solve = {false, result.solve.iterations, result.solve.relative_residual, StopReason::breakdown};
  if (may_hold && result.solve.converged) largest_imbalance_ = std::max(largest_imbalance_, result.first_norm);
  if (traits_.is_finite_strain) return result;
  has_run_away_ = !result.solve.converged && jacobians_ > 0 && newton_.out_of_range() != nullptr;
  if (result.solve.reason == StopReason::line_search)
    result.solve.reason = StopReason::newton_iterations;  // no cell inverts
  return result;
}

void Equilibrium::begin_attempt() {
  attempted_.copy_from(displacement_);
  level_ = reached_;
}

NewtonResult Equilibrium::attempt(const LoadLevel& level) {
  begin_attempt();
  const Array<double> shift = loads_.shift(reached_, level);
  return solve(level, &shift);
}

NewtonResult Equilibrium::advance(const LoadLevel& level, const Array<double>& velocity, const Array<double>& shift) {
  set_multiple(share_, level.time - level_.time, velocity);
  dofs_->zero_fixed(share_);
  add_multiple(attempted_, 1, share_);
  add_multiple(attempted_, 1, shift);
  return solve(level, nullptr);
}

void Equilibrium::accept() {
  for (const auto& term : terms_) term->accept(attempted_);
  displacement_.swap(attempted_);
  add_multiple(attempted_, -1, displacement_);
  const double load_fraction = 1 - (level_.time > 0 ? reached_.time / level_.time : reached_.factor / level_.factor);
  is_giving_way_ = std::sqrt(dofs_->dot(attempted_, attempted_)) >
                   10 * load_fraction * std::sqrt(dofs_->dot(displacement_, displacement_));
  reached_ = level_;
}

void Equilibrium::reject() {
  needs_refresh_ = !traits_.is_linear;  // the preconditioner may have been set up at a diverged iterate
  set_level(reached_);
}

}  // namespace lobatto
