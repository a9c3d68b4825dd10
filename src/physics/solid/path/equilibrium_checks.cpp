// The checks on an equilibrium that Newton's method has found.
#include <algorithm>
#include <cmath>
#include <utility>

#include "mesh/geometry/geometry.h"
#include "mesh/geometry/vectors.h"
#include "model/sampling/mapped_points.h"
#include "operators/vector_updates.h"
#include "physics/solid/path/equilibrium.h"
#include "physics/solid/path/path_check.h"

namespace lobatto {
namespace {

double diameter_of(const Mesh& mesh) {
  const BoundingBox box = bounding_box(mesh);
  return length_of(difference(box.upper, box.lower));
}

/// Lists of factors for the materials' densities, each [material]. The first is all 1. Each later list takes the next
/// stiffer material, and makes the softer ones lighter in proportion to their moduli, so that their modes are no
/// slower. Collective.
std::vector<std::vector<double>> lightened_densities(const SolidModel& model) {
  const MaterialCells cells = cells_by_material(*model.mesh, model.material_of, model.materials.size());
  std::vector<double> moduli(model.materials.size());
  for (std::size_t i = 0; i < moduli.size(); ++i)
    for_each_point(cells[i], 2,
                   [&](const Point& at) { moduli[i] = std::max(moduli[i], model.materials[i].young(at)); });
  model.mesh->communicator.reduce(std::span(moduli), MPI_MAX);

  std::vector<double> ascending = moduli;
  std::sort(ascending.begin(), ascending.end());
  std::vector<std::vector<double>> lists;
  double last = 0;
  for (const double stiff : ascending) {
    if (stiff <= 3 * last) continue;  // too close to the last list to matter
    last = stiff;
    std::vector<double>& factors = lists.emplace_back();
    for (const double modulus : moduli) factors.push_back(std::min(1.0, modulus / stiff));
  }
  return lists;
}

}  // namespace

std::optional<Operator<double>> Equilibrium::jacobian_for_stability() {
  if (!tests_stability_ || !jacobian_.coupling) return std::nullopt;
  Form form = jacobian_;
  terms_.back()->couple(form, FormRole::stability);
  return Operator<double>(form);
}

std::optional<Form> Equilibrium::symmetric_part() {
  if (!tests_stability_ || traits_.is_symmetric) return std::nullopt;
  Form form{dofs_, dofs_, {}};
  for (std::size_t i = 0; i < terms_.size(); ++i)
    for (SubOperator& part :
         terms_[i]->traits().is_symmetric ? std::vector(term_jacobians_[i]) : terms_[i]->symmetric_jacobian())
      form.parts.push_back(std::move(part));
  return completed(std::move(form), points_, FormRole::stability);
}

std::vector<Form> Equilibrium::masses() const {
  std::vector<Form> forms;
  for (const std::vector<double>& density_factors : lightened_densities(*model_))
    forms.push_back(forms_.mass(dofs_, dofs_->space().degree + 2, 1, density_factors));
  return forms;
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
  linearize_terms(displacement);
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

std::optional<StepFault> Equilibrium::check_path(const NewtonResult& result, bool is_smallest) {
  if (jacobians_ < 2) {
    first_step_.copy_from(attempted_);
    add_multiple(first_step_, -1, displacement_);
  }
  const LoadLevel end = level_;
  const Array<double> shift = loads_.shift(reached_, end);
  const auto forces_at = [&](const Array<double>& displacement, const LoadLevel& level, Array<double>& r) {
    set_level(level);
    residual(displacement, r);
    set_level(end);
  };
  // A step in time counts as one from the factor 1 to 2, along which the loads change at a steady rate.
  const bool is_in_time = end.time > 0;
  const auto forces = [&](const Array<double>& displacement, double factor, Array<double>& r) {
    forces_at(displacement, is_in_time ? end : LoadLevel{factor}, r);
    if (!is_in_time || factor == 2) return;
    Array<double> earlier(dofs_->device(), dofs_->size());
    forces_at(displacement, reached_, earlier);
    blend(r, 2 - factor, earlier, factor - 1);
  };
  PathCheck path(
      {displacement_, attempted_, first_step_, shift, reached_.factor, is_in_time ? 2 : end.factor, result.residuals},
      forces, solver_, diameter_of(*model_->mesh), is_heated_);
  try {
    if (is_smallest ? path.is_jump() : !path.is_smooth()) return StepFault::other_path;
  } catch (const BadDiagonal&) {
    return StepFault::singular;
  }
  return std::nullopt;
}

std::optional<StepFault> Equilibrium::examine(const NewtonResult& result, bool is_smallest) {
  for (const auto& term : terms_)
    if (const std::optional<StepFault> fault = term->examine(attempted_)) return fault;
  if (!tests_stability_) return std::nullopt;
  if (traits_.is_smooth && !is_smallest && has_turned_back()) return StepFault::other_path;
  switch (stability_at(attempted_)) {
    case Stability::diverges: return StepFault::buckles;
    case Stability::flutters: return StepFault::flutters;
    case Stability::may_flutter: return StepFault::may_flutter;
    case Stability::undecided: return StepFault::undecided;
    case Stability::stable: break;
  }
  return traits_.is_smooth ? check_path(result, is_smallest) : std::nullopt;
}

}  // namespace lobatto
