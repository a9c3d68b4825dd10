#include "problem/solid/hyper/equilibrium.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "operators/assembly.h"
#include "operators/vector_updates.h"
#include "solvers/conjugate_gradients.h"

namespace lobatto {
namespace {

/// A step that turns a slender body raises the residual a lot on its way to the answer, so no step is held to lower it.
/// One that has not converged after these iterations is better cut back.
constexpr NewtonSettings load_step_newton{.max_iterations = 20, .linear = false, .line_search = LineSearch::none};

/// Calls visit(name, number) for each of its numbers.
template <class Visit>
void visit_memory(LinearSolver::Memory& memory, const Visit& visit) {
  visit("fresh pace", memory.fresh_pace);
  visit("wasted", memory.wasted);
  visit("indefinite", memory.indefinite);
  visit("careful", memory.careful);
}

}  // namespace

Equilibrium::Equilibrium(const Case& input, const HyperelasticModel& model, std::span<const Restraint> restraints,
                         const std::shared_ptr<const Space>& space, Backend& backend)
    : input_(&input),
      model_(&model),
      restraints_(restraints),
      points_(input.quadrature.value),
      forms_(model.solid, backend),
      dofs_(restrained_dofs(model.solid, restraints, space, backend)),
      body_(dofs_, model.materials, model.solid.material_of, model.solid.plane_stress, forms_.scale()),
      jacobian_(jacobian()),
      solver_(linear_system(), input.solver),
      forces_(internal_forces(), Usage::once),
      loading_(forms_.dead_load(dofs_, points_), Usage::once),
      newton_(*this, solver_),
      dead_load_(dofs_->zeros<double>()),
      displacement_(dofs_->zeros<double>()),
      attempted_(dofs_->zeros<double>()),
      first_step_(dofs_->zeros<double>()) {}

Form Equilibrium::internal_forces() const {
  Form form = forms_.springs(dofs_, points_);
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
  for (const Patch& faces : forms_.pressures())
    for (SubOperator& part : body_.pressure_jacobian(faces, points_)) form.parts.push_back(std::move(part));
  return form;
}

LinearSystem Equilibrium::linear_system() {
  // The preconditioner leaves out the pressures' share, which is small and not symmetric.
  const auto level = [this](int degree) {
    const auto dofs = degree == dofs_->space().degree ? dofs_ : forms_.dofs_at(degree);
    if (dofs == dofs_ || degree == 1)
      dofs->set_deformation([this, space = &dofs->space()] { return body_.frozen_displacement(*space); });
    return tangent(dofs, forms_.level_points(degree, points_), Hyperelasticity::Data::frozen);
  };
  LinearSystem system{jacobian_, level, forms_.pressures().empty(), level(dofs_->space().degree)};
  system.definite = false;
  system.before_refresh = [this] {
    body_.freeze();
    if (stays_relaxed_) body_.relax();
  };
  system.make_definite = [this] {
    if (body_.is_relaxed()) return false;
    body_.relax();
    return true;
  };
  // A shorter step has other Jacobians, but for the first, which changes only with a thermal strain.
  const auto expands = [](const MaterialEntry& material) { return !material.expansion.is_zero(); };
  const bool is_heated = std::any_of(input_->materials.begin(), input_->materials.end(), expands);
  system.may_give_up = [this, is_heated] { return jacobians_ > 1 || is_heated; };
  return system;
}

void Equilibrium::check_coefficients() {
  body_.set_load_factor(1);
  residual(displacement_, attempted_);
  if (!std::isfinite(one_norm(*dofs_, attempted_))) explain_bad_numbers(*input_, *model_);
}

void Equilibrium::prepare(const SavedState* saved) {
  loading_.apply_to_all_rows({}, dead_load_);
  check_coefficients();
  if (saved) {
    displacement_.upload(saved->vectors[1]);
    body_.set_load_factor(saved->number("frozen load factor"));
    body_.linearize(displacement_);
    body_.freeze();
    if (saved->number("is relaxed") != 0) body_.relax();
    displacement_.upload(saved->vectors[0]);
    reached_ = saved->number("load factor");
    LinearSolver::Memory memory;
    visit_memory(memory, [&]<class T>(const char* name, T& number) { number = static_cast<T>(saved->number(name)); });
    solver_.restore(memory);
  }
  body_.set_load_factor(reached_);
  try {
    solver_.prepare();
  } catch (const BadDiagonal&) {
    explain_bad_numbers(*input_, *model_);
  }
}

SavedState Equilibrium::save() const {
  SavedState saved{{{"load factor", reached_},
                    {"frozen load factor", body_.frozen_load_factor()},
                    {"is relaxed", body_.is_relaxed() ? 1 : 0}},
                   {displacement_.download(), body_.frozen_displacement(dofs_->space())}};
  LinearSolver::Memory memory = solver_.memory();
  visit_memory(memory, [&](const char* name, double number) { saved.numbers[name] = number; });
  return saved;
}

void Equilibrium::residual(const Array<double>& x, Array<double>& r) {
  forces_.apply_to_all_rows(x, r);
  add_multiple(r, -body_.load_factor(), dead_load_);
}

void Equilibrium::linearize(const Array<double>& x) {
  body_.linearize(x);
  solver_.operator_changed();
  if (++jacobians_ == 1) solver_.measure_diagonal();
  if (jacobians_ == 2) {
    first_step_.copy_from(x);
    add_multiple(first_step_, -1, displacement_);
  }
  if (std::exchange(has_failed_, false)) solver_.refresh();
}

NewtonResult Equilibrium::attempt(double load_factor) {
  Array<double> shift = given_displacements(restraints_, *dofs_);
  rescale(shift, load_factor - reached_);
  attempted_.copy_from(displacement_);
  body_.set_load_factor(load_factor);
  jacobians_ = 0;
  return newton_.solve(attempted_, load_step_newton, &shift);
}

void Equilibrium::accept() {
  displacement_.swap(attempted_);
  reached_ = body_.load_factor();
}

void Equilibrium::reject() {
  has_failed_ = true;
  body_.set_load_factor(reached_);
}

bool Equilibrium::has_turned_back() {
  return jacobians_ > 1 && dofs_->dot(first_step_, attempted_) < dofs_->dot(first_step_, displacement_);
}

// Conjugate gradients cannot take the share of such a direction out of their residual without meeting it.
bool Equilibrium::has_negative_direction() {
  constexpr int most_iterations = 200;
  Array<double> r = dofs_->noise<double>();
  Array<double> x = dofs_->zeros<double>();
  ConjugateGradients cg(solver_.matrix(), solver_.preconditioner());
  cg.restart(std::sqrt(dofs_->dot(r, r)));
  for (int i = 0; i < most_iterations && cg.residual_norm() > 0.01;
       ++i)  // noise has a share of about 1 in any direction
    if (!cg.iterate(x, r)) return true;
  return false;
}

bool Equilibrium::is_unstable() {
  if (!forms_.pressures().empty() || !has_negative_direction()) return false;
  if (body_.is_relaxed()) return true;
  stays_relaxed_ = true;  // the preconditioner may have been to blame
  solver_.refresh();
  stays_relaxed_ = false;
  return has_negative_direction();
}

std::vector<double> Equilibrium::unbalanced_forces() {
  Array<double> r(dofs_->device(), dofs_->size());
  residual(displacement_, r);
  rescale(r, 1 / forms_.scale());
  return r.download();
}

SparseRows Equilibrium::matrix() {
  body_.linearize(displacement_);
  return Assembler(jacobian_).assemble(1 / forms_.scale());
}

}  // namespace lobatto
