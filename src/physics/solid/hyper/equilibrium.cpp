#include "physics/solid/hyper/equilibrium.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "mesh/geometry/geometry.h"
#include "mesh/geometry/vectors.h"
#include "operators/vector_updates.h"
#include "physics/solid/hyper/path_check.h"
#include "physics/solid/hyper/translation.h"

namespace lobatto {
namespace {

/// A step that rotates a slender body raises the residual a lot on its way to the answer, so there is no line search.
/// An attempt that has not converged after these iterations is better cut back.
constexpr NewtonSettings load_step_newton{.max_iterations = 20, .linear = false, .line_search = LineSearch::none};

constexpr std::array translation_names{"translation x", "translation y", "translation z"};

bool has_thermal_strain(const SolidCase& input) {
  const auto expands = [](const SolidMaterialEntry& material) { return !material.expansion.is_zero(); };
  return std::any_of(input.materials.begin(), input.materials.end(), expands);
}

double diameter_of(const Mesh& mesh) {
  const BoundingBox box = bounding_box(mesh);
  return length_of(difference(box.upper, box.lower));
}

}  // namespace

Equilibrium::Equilibrium(const SolidCase& input, const HyperelasticModel& model, const DiscreteSolid& solid)
    : input_(&input),
      model_(&model),
      restraints_(solid.restraints),
      points_(input.quadrature.value),
      forms_(solid.forms),
      dofs_(solid.dofs),
      body_(dofs_, model.materials, model.solid.material_of, model.solid.plane_stress, forms_.scale()),
      is_heated_(has_thermal_strain(input)),
      body_size_(diameter_of(*solid.space->mesh)),
      spin_parts_(spin_parts()),
      jacobian_(jacobian()),
      solver_(linear_system(), input.solver),
      stability_test_(solver_.matrix(), symmetric_part(), [this] { return masses(); }),
      forces_(internal_forces(), Usage::once),
      loading_(forms_.dead_load(dofs_, points_), Usage::once),
      newton_(*this, solver_),
      dead_load_(dofs_->zeros<double>()),
      displacement_(dofs_->zeros<double>()),
      attempted_(dofs_->zeros<double>()),
      first_step_(dofs_->zeros<double>()) {}

Hyperelasticity::SpinParts Equilibrium::spin_parts() const {
  const auto& spin = model_->solid.spin;
  if (!spin) return {};
  return body_.spin_parts(forms_.mass(dofs_, points_, forms_.scale() * spin->rate * spin->rate), spin->axis);
}

Form Equilibrium::internal_forces() const {
  Form form = forms_.springs(dofs_, points_);
  form.parts.insert(form.parts.end(), spin_parts_.forces.begin(), spin_parts_.forces.end());
  for (SubOperator& part : body_.forces(points_)) form.parts.push_back(std::move(part));
  for (const Patch& faces : forms_.pressures())
    for (SubOperator& part : body_.pressure_forces(faces, points_)) form.parts.push_back(std::move(part));
  return form;
}

Form Equilibrium::tangent(const std::shared_ptr<Dofs>& dofs, int points, Hyperelasticity::Data data) {
  Form form{dofs, dofs, body_.jacobian(*dofs, points, data)};
  for (SubOperator& part : forms_.springs(dofs, points).parts) form.parts.push_back(std::move(part));
  return form;
}

Form Equilibrium::jacobian() {
  Form form = tangent(dofs_, points_, Hyperelasticity::Data::current);
  form.parts.insert(form.parts.end(), spin_parts_.jacobian.begin(), spin_parts_.jacobian.end());
  for (const Patch& faces : forms_.pressures())
    for (SubOperator& part : body_.pressure_jacobian(faces, points_)) pressure_parts_.push_back(std::move(part));
  form.parts.insert(form.parts.end(), pressure_parts_.begin(), pressure_parts_.end());
  return form;
}

std::optional<Form> Equilibrium::symmetric_part() const {
  if (pressure_parts_.empty()) return std::nullopt;
  Form form = jacobian_;
  std::transform(pressure_parts_.begin(), pressure_parts_.end(), form.parts.end() - std::ssize(pressure_parts_),
                 [&](const SubOperator& part) { return body_.symmetric_part(part); });
  return form;
}

std::vector<Form> Equilibrium::masses() const {
  std::vector<Form> forms;
  for (const std::vector<double>& density_factors : lightened_densities(model_->solid))
    forms.push_back(forms_.mass(dofs_, dofs_->space().degree + 2, 1, density_factors));
  return forms;
}

LinearSystem Equilibrium::linear_system() {
  // The preconditioner leaves out the pressures' part of the Jacobian, which is small and not symmetric, and the
  // spin's, which is negative.
  const auto level = [this](int degree) {
    const auto dofs = degree == dofs_->space().degree ? dofs_ : forms_.dofs_at(degree);
    if (dofs == dofs_ || degree == 1)
      dofs->set_deformation([this, space = &dofs->space()] { return body_.frozen_displacement(*space); });
    return tangent(dofs, forms_.level_points(degree, points_), Hyperelasticity::Data::frozen);
  };
  LinearSystem system{jacobian_, level, forms_.pressures().empty(), level(dofs_->space().degree)};
  system.definite = false;
  system.before_refresh = [this] {
    at_jacobians_load([this] { body_.freeze(); });
    if (stays_relaxed_) body_.relax();
  };
  system.make_definite = [this] {
    if (body_.is_relaxed()) return false;
    body_.relax();
    return true;
  };
  // Giving up helps only after the first Jacobian: a shorter step has the same first one, but different later ones.
  system.may_give_up = [this] { return is_attempting_ && jacobians_ > 1; };
  return system;
}

void Equilibrium::check_coefficients() {
  body_.set_load_factor(1);
  residual(displacement_, attempted_);
  if (!std::isfinite(one_norm(*dofs_, attempted_))) throw_bad_hyperelastic_coefficient(*input_, *model_);
}

void Equilibrium::translate(const Point& translation) {
  translation_ = translation;
  const Form springs = forms_.springs(dofs_, points_);
  if (springs.parts.empty() || translation == Point{}) return;
  Operator<double>(springs, Usage::once).apply_to_all_rows(uniform_displacement(*dofs_, translation), attempted_);
  add_multiple(dead_load_, -1, attempted_);
}

void Equilibrium::prepare(State* saved) {
  loading_.apply_to_all_rows({}, dead_load_);
  check_coefficients();
  has_moving_supports_ = one_norm(*dofs_, given_values()) > 0;
  if (has_moving_supports_ && !saved) {
    body_.set_load_factor(0);
    body_.linearize(displacement_);
    translate(common_translation(solver_.matrix(), given_values(), harmless_translations(model_->solid)));
  }
  if (saved) {
    Point translation{};
    for (int axis = 0; axis < 3; ++axis) translation[axis] = saved->number_or(translation_names[axis], 0);
    translate(translation);
    displacement_.upload(saved->array("frozen displacement"));
    body_.set_load_factor(saved->number("frozen load factor"));
    body_.linearize(displacement_);
    body_.freeze();
    if (saved->number("is relaxed") != 0) body_.relax();
    displacement_.upload(saved->array("displacement"));
    reached_ = saved->number("load factor");
    solver_.restore(saved->solver_memory());
  }
  dead_load_norm_ = std::sqrt(dofs_->dot(dead_load_, dead_load_));
  body_.set_load_factor(reached_);
  try {
    solver_.prepare();
  } catch (const BadDiagonal&) {
    throw_bad_hyperelastic_coefficient(*input_, *model_);
  }
}

// "frozen displacement" is the state that the preconditioner was set up for.
State Equilibrium::empty_state() { return {.arrays = {{"displacement"}, {"frozen displacement"}}}; }

State Equilibrium::state() const {
  State state = empty_state();
  state.numbers = {{"load factor", reached_},
                   {"frozen load factor", body_.frozen_load_factor()},
                   {"is relaxed", body_.is_relaxed() ? 1 : 0}};
  for (int axis = 0; axis < 3; ++axis) state.numbers[translation_names[axis]] = translation_[axis];
  state.array("displacement") = displacement_.download();
  state.array("frozen displacement") = body_.frozen_displacement(dofs_->space());
  return state;
}

Solution Equilibrium::solution() {
  Solution solution{
      .space = dofs_->shared_space(), .components = dofs_->components(), .values = displacement_.download()};
  if (translation_ != Point{}) {
    const Point moved = plus_scaled({}, reached_, translation_);
    solution.remainders.resize(solution.values.size());
    for (std::size_t i = 0; i < solution.values.size(); ++i) solution.add_exactly(i, moved[i % solution.components]);
  }
  Array<double> r(dofs_->device(), dofs_->size());
  residual(displacement_, r);
  solution.reactions = at_constrained_nodes(*dofs_, r, 1 / forms_.scale());
  keep_support_forces(model_->solid, restraints_, solution.reactions);
  return solution;
}

Array<double> Equilibrium::given_values() const {
  return given_displacements(restraints_, dofs_->components()).dense(*dofs_);
}

void Equilibrium::residual(const Array<double>& x, Array<double>& r) {
  // The first step is recorded from its first trial, since Newton's method shortens a step that inverts cells.
  if (std::exchange(awaits_first_step_, false)) {
    first_step_.copy_from(x);
    add_multiple(first_step_, -1, displacement_);
  }
  forces_.apply_to_all_rows(x, r);
  add_multiple(r, -body_.load_factor(), dead_load_);
  if (has_moving_supports_ || is_heated_) residual_norm_ = std::sqrt(dofs_->dot(r, r));
}

// With a moving support or a thermal strain, the first residual is the force that would hold the rest of the body
// still. That can be any multiple of the reactions, so it is no measure for convergence.
std::optional<double> Equilibrium::balanced_forces() const {
  if (!has_moving_supports_ && !is_heated_) return std::nullopt;
  return residual_norm_ + body_.load_factor() * dead_load_norm_;
}

// Runs `action` at the load factor of the current Jacobian. A step's first Jacobian is that of the last equilibrium, so
// that the step starts along the path's tangent. At the new load it would include the stress of a body that is heated
// and held still, which buckles a slender one.
void Equilibrium::at_jacobians_load(const std::function<void()>& action) {
  const double load_factor = body_.load_factor();
  if (is_attempting_ && jacobians_ == 1) body_.set_load_factor(reached_);
  action();
  body_.set_load_factor(load_factor);
}

void Equilibrium::linearize(const Array<double>& x) {
  ++jacobians_;
  at_jacobians_load([&] { body_.linearize(x); });
  solver_.operator_changed();
  if (jacobians_ == 1) solver_.measure_diagonal();
  awaits_first_step_ = is_attempting_ && jacobians_ == 1;
  if (std::exchange(has_failed_, false)) solver_.refresh();
}

Array<double> Equilibrium::shift_to(double load_factor) const {
  Array<double> shift = given_values();
  if (has_moving_supports_) {
    const Array<double> carried = uniform_displacement(*dofs_, translation_);
    Array<double> constrained(dofs_->device(), dofs_->size());
    constrained.copy_from(carried);
    dofs_->zero_fixed(constrained);
    blend(constrained, 1, carried, -1);
    add_multiple(shift, -1, constrained);
  }
  rescale(shift, load_factor - reached_);
  return shift;
}

NewtonResult Equilibrium::attempt(double load_factor) {
  const Array<double> shift = shift_to(load_factor);
  attempted_.copy_from(displacement_);
  body_.set_load_factor(load_factor);
  jacobians_ = 0;
  is_attempting_ = true;
  NewtonResult result = newton_.solve(attempted_, load_step_newton, &shift);
  is_attempting_ = awaits_first_step_ = false;
  return result;
}

void Equilibrium::accept() {
  displacement_.swap(attempted_);
  add_multiple(attempted_, -1, displacement_);
  const double load_fraction = 1 - reached_ / body_.load_factor();
  is_giving_way_ = std::sqrt(dofs_->dot(attempted_, attempted_)) >
                   10 * load_fraction * std::sqrt(dofs_->dot(displacement_, displacement_));
  reached_ = body_.load_factor();
}

void Equilibrium::reject() {
  has_failed_ = true;
  body_.set_load_factor(reached_);
}

bool Equilibrium::has_turned_back() {
  return jacobians_ > 1 && dofs_->dot(first_step_, attempted_) < dofs_->dot(first_step_, displacement_);
}

LinearSolver& Equilibrium::solver_for_stability() {
  if (input_->solver.krylov != KrylovMethod::petsc || solver_.preconditioner()) return solver_;
  if (spare_solver_) {
    spare_solver_->operator_changed();
    return *spare_solver_;
  }
  SolverSettings settings = input_->solver;
  settings.krylov = KrylovMethod::cg;
  spare_solver_.emplace(linear_system(), settings).prepare();
  return *spare_solver_;
}

// A preconditioner that is out of date may be too poor, and one made from this state may not be definite. So the test
// tries the present one, then a fresh one, then one for the relaxed state.
Stability Equilibrium::stability_at(const Array<double>& displacement) {
  body_.linearize(displacement);
  solver_.operator_changed();
  const int most_iterations = std::max(input_->solver.max_iterations, 10000);
  try {
    LinearSolver& solver = solver_for_stability();
    const auto judge = [&](int iterations) {
      return solver.is_set_up() ? stability_test_.judge(solver.preconditioner(), iterations) : Stability::undecided;
    };
    Stability found = judge(static_cast<int>(100 + 30 * solver.memory().iterations_per_digit));
    for (const bool relaxed : {false, true}) {
      if (found != Stability::undecided) break;
      stays_relaxed_ = relaxed;
      solver.refresh();
      stays_relaxed_ = false;
      found = judge(most_iterations);
    }
    return found;
  } catch (const BadDiagonal&) {
    stays_relaxed_ = false;
    return Stability::undecided;
  }
}

std::optional<StepFault> Equilibrium::examine(const NewtonResult& result, bool is_smallest) {
  if (!is_smallest && has_turned_back()) return StepFault::other_path;
  switch (stability_at(attempted_)) {
    case Stability::diverges: return StepFault::buckles;
    case Stability::flutters: return StepFault::flutters;
    case Stability::may_flutter: return StepFault::may_flutter;
    case Stability::undecided: return StepFault::undecided;
    case Stability::stable: break;
  }
  if (jacobians_ < 2) {
    first_step_.copy_from(attempted_);
    add_multiple(first_step_, -1, displacement_);
  }
  const double load_factor = body_.load_factor();
  const Array<double> shift = shift_to(load_factor);
  const auto forces = [&](const Array<double>& displacement, double factor, Array<double>& r) {
    body_.set_load_factor(factor);
    residual(displacement, r);
    body_.set_load_factor(load_factor);
  };
  PathCheck path({displacement_, attempted_, first_step_, shift, reached_, load_factor, result.residuals}, forces,
                 solver_, body_size_, is_heated_);
  try {
    if (is_smallest ? path.is_jump() : !path.is_smooth()) return StepFault::other_path;
  } catch (const BadDiagonal&) {
    return StepFault::singular;
  }
  return std::nullopt;
}

}  // namespace lobatto
