#include "problem/solid/hyper/equilibrium.h"

#include <cmath>
#include <utility>

#include "operators/assembly.h"

namespace lobatto {
namespace {

/// A step that turns a slender body raises the residual a lot on its way to the answer, so no step is held to lower it.
/// One that has not converged after these iterations is better cut back.
constexpr NewtonSettings load_step_newton{.max_iterations = 20, .linear = false, .monotone = false};

void rescale(Array<double>& vector, double factor) {
  vector.device().for_each(vector.size(), kernels::Scale<double, double>{{}, vector.data(), factor, vector.data()});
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
      displacement_(dofs_->zeros<double>()) {}

Form Equilibrium::internal_forces() const {
  Form form = forms_.springs(dofs_, points_);
  for (SubOperator& part : body_.forces(points_)) form.parts.push_back(std::move(part));
  for (const Patch& faces : forms_.pressures()) form.parts.push_back(body_.pressure_force(faces, points_));
  return form;
}

Form Equilibrium::tangent(const std::shared_ptr<Dofs>& dofs, int points, Hyperelasticity::Data data) {
  Form form{dofs, dofs, body_.jacobian(*dofs, points, data)};
  for (SubOperator& part : forms_.springs(dofs, points).parts) form.parts.push_back(std::move(part));
  return form;
}

Form Equilibrium::jacobian() {
  Form form = tangent(dofs_, points_, Hyperelasticity::Data::current);
  for (const Patch& faces : forms_.pressures()) form.parts.push_back(body_.pressure_jacobian(faces, points_));
  return form;
}

LinearSystem Equilibrium::linear_system() {
  // The preconditioner leaves out the pressures' share, which is small and not symmetric.
  const auto level = [this](int degree) {
    const auto dofs = degree == dofs_->space().degree ? dofs_ : forms_.dofs_at(degree);
    if (dofs == dofs_ || degree == 1)
      dofs->set_deformation([this, space = &dofs->space()] { return body_.displacement_on(*space); });
    return tangent(dofs, forms_.level_points(degree, points_), Hyperelasticity::Data::frozen);
  };
  LinearSystem system{jacobian_, level, forms_.pressures().empty(), level(dofs_->space().degree)};
  system.definite = false;
  return system;
}

void Equilibrium::prepare() {
  loading_.apply_to_all_rows({}, dead_load_);
  Array<double> r = dofs_->zeros<double>();
  set_load_factor(1);
  residual(displacement_, r);
  if (!std::isfinite(one_norm(*dofs_, r))) explain_bad_numbers(*input_, *model_);
  set_load_factor(0);
  try {
    solver_.prepare();
  } catch (const BadDiagonal&) {
    explain_bad_numbers(*input_, *model_);
  }
}

void Equilibrium::set_load_factor(double factor) {
  load_factor_ = factor;
  body_.set_load_factor(factor);
}

void Equilibrium::residual(const Array<double>& x, Array<double>& r) {
  forces_.apply_to_all_rows(x, r);
  r.device().for_each(r.size(), kernels::Combine<double>{{}, -load_factor_, dead_load_.data(), 1, r.data()});
}

void Equilibrium::linearize(const Array<double>& x) {
  body_.linearize(x);
  solver_.operator_changed();
  if (std::exchange(has_failed_, false)) solver_.refresh();
}

NewtonResult Equilibrium::advance(double load_factor) {
  Array<double> shift = given_displacements(restraints_, *dofs_);
  rescale(shift, load_factor - reached_);
  Array<double> x(dofs_->device(), dofs_->size());
  x.copy_from(displacement_);
  set_load_factor(load_factor);
  NewtonResult result = newton_.solve(x, load_step_newton, &shift);
  has_failed_ = !result.solve.converged;
  if (result.solve.converged) {
    displacement_.swap(x);
    reached_ = load_factor;
  }
  set_load_factor(reached_);
  return result;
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
