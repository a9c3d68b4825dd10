#include "physics/heat/equations.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "expression/features/transitions.h"
#include "kernels/loops/steps.h"
#include "operators/links.h"
#include "operators/vector_updates.h"

namespace lobatto {
namespace {

std::shared_ptr<Array<double>> room_for_values(const Dofs& dofs, const std::shared_ptr<Array<double>>& unknowns) {
  return dofs.links() ? std::make_shared<Array<double>>(dofs.zeros<double>()) : unknowns;
}

void store_unknowns(const Dofs& dofs, const Array<double>& x, Array<double>& unknowns, Array<double>& values) {
  unknowns.copy_from(x);
  if (!dofs.links()) return;
  values.copy_from(x);
  unknowns_to_values(dofs, values);
}

}  // namespace

HeatEquations::HeatEquations(const HeatCase& input, const std::shared_ptr<HeatSpaces>& spaces, double typical_shift)
    : model_(&spaces->model()),
      level_(&spaces->at(input.degree.value)),
      points_(input.quadrature.value),
      forms_(spaces, typical_shift),
      frozen_forms_(spaces, typical_shift),
      varying_(*spaces, forms_.scale()),
      frozen_varying_(*spaces, forms_.scale(), VaryingHeatTerms::Choice::varying, &varying_),
      soft_contacts_(*spaces, *level_, frozen_forms_.metrics(), forms_.scale()),
      fixed_(*model_, *level_),
      start_(std::make_shared<Array<double>>(dofs().zeros<double>())),
      frozen_temperature_(std::make_shared<Array<double>>(dofs().zeros<double>())),
      start_values_(room_for_values(dofs(), start_)),
      frozen_values_(room_for_values(dofs(), frozen_temperature_)),
      frozen_data_(std::make_shared<StoredData>(spaces->backend(), frozen_values_)),
      linear_form_(forms_.matrix(level_->dofs, points_)),
      balance_(varying_.balance(level_->dofs, points_, std::make_shared<StoredData>(spaces->backend(), start_values_))),
      load_(dofs().zeros<double>()),
      known_(dofs().zeros<double>()),
      scratch_(dofs().zeros<double>()) {
  frozen_forms_.drop_contacts();
  matrix_.emplace(linear_form_);
  load_operator_.emplace(forms_.load(level_->dofs, points_), Usage::once);
  if (typical_shift != 0 && !model_->materials_vary())
    capacity_.emplace(forms_.capacity(level_->dofs, points_, forms_.scale()));
  // Steps need hundreds of residuals, which are worth a fused kernel. A CPU's cannot interpret expressions in SIMD, and
  // at high degrees, or with the second derivatives of a moving material, a GPU's lacks the shared memory.
  const bool fuses =
      typical_shift != 0 && !dofs().device().is_host() && input.degree.value <= 4 && !model_->carries_heat();
  const Usage usage = fuses ? Usage::repeated : Usage::once;
  if (typical_shift != 0 && !balance_.storage.parts.empty()) varying_storage_.emplace(balance_.storage, usage);
  if (model_->may_run_away()) feedback_.emplace(balance_.feedback, Usage::once);
  for (const HeatMaterial& material : model_->materials)
    if (typical_shift == 0 && varying_.has_transitions())
      for (const Interval& peak : peaks_of(material.conductivity[0], model_->ranges))
        barriers_.push_back(peak.middle() - model_->datum);
  if (!varying_.is_empty()) varying_residual_.emplace(balance_.residual, usage);
  if (!balance_.melting.empty()) melting_.emplace(Form{level_->dofs, level_->dofs, balance_.melting});
  const Form finest = approximation(input.degree.value);
  Form jacobian = linear_form_;
  jacobian.parts.insert(jacobian.parts.end(), balance_.jacobian.begin(), balance_.jacobian.end());
  const std::optional<Form> convection = model_->carries_heat() ? std::optional(jacobian) : std::nullopt;
  jacobian.parts.insert(jacobian.parts.end(), balance_.second_order.begin(), balance_.second_order.end());
  LinearSystem system{.form = std::move(jacobian),
                      .coarse_forms = [this](int degree) { return approximation(degree); },
                      .symmetric = model_->has_symmetric_jacobian(),
                      .approximation = finest,
                      .before_refresh =
                          [this] {
                            freeze({forms_.stage_time().time, forms_.stage_time().shift}, *linearized_at_);
                          },
                      .definite = !model_->is_nonlinear(),
                      .adapt =
                          [this, finest](std::unique_ptr<Preconditioner> inner) {
                            inner = soft_contacts_.adapt(std::move(inner));
                            return melting_ ? melting_->adapt(std::move(inner), finest) : std::move(inner);
                          },
                      .convection = convection};
  // The few long solves, after the step has changed, would otherwise set a transient's memory.
  if (typical_shift != 0 && may_be_multigrid(input.solver.preconditioner)) system.gmres_cycle = 14;
  solver_.emplace(std::move(system), input.solver);
  refinement_.emplace(input, *spaces, *solver_, scale(), [this](const Array<double>& x, Array<double>& r) {
    own_residual(x, r);
    linearized_at_ = &x;
  });
}

Form HeatEquations::approximation(int degree) {
  Form form = frozen_forms_.coarse_matrix(degree, points_);
  const int points = frozen_forms_.level_points(degree, points_);
  for (SubOperator& part : frozen_varying_.approximation(*form.test, points, dofs(), frozen_data_))
    form.parts.push_back(std::move(part));
  soft_contacts_.add_parts(form, points);
  // The Schwarz smoother would miss the terms that the metrics lack, which may be by far the largest.
  if (model_->carries_heat()) form.metrics = nullptr;
  return form;
}

void HeatEquations::freeze(const StageTime& stage_time, const Array<double>& temperature) {
  frozen_forms_.set_stage_time(stage_time);
  frozen_varying_.set_stage_time(stage_time);
  soft_contacts_.set_time(stage_time.time);
  store_unknowns(dofs(), temperature, *frozen_temperature_, *frozen_values_);
}

bool HeatEquations::prepare(const StageTime& stage_time, const Array<double>& frozen, const Array<double>& x,
                            const LinearSolver::Memory& memory) {
  freeze(stage_time, frozen);
  Array<double> r(dofs().device(), dofs().size());
  residual(x, r);
  solver_->restore(memory);
  try {
    solver_->prepare();
  } catch (const BadDiagonal&) {
    return false;
  }
  return true;
}

void HeatEquations::set_stage(const Stage& stage, const Array<double>& start, const Array<double>& carried) {
  const auto [start_time, time, shift] = stage;
  const StageTime last = forms_.stage_time();
  forms_.set_stage_time({time, shift});
  varying_.set_stage_time({time, shift, (start_time + time) / 2});
  if (shift != last.shift && capacity_) {
    for (const SubOperator& part : linear_form_.parts)
      if (part.is_on_cells()) part.inputs[1].data->refresh();
    solver_->operator_changed();
  }
  if (time != last.time && model_->points.varies(PointRole::ground)) solver_->operator_changed();
  update_load();
  store_unknowns(dofs(), start, *start_, *start_values_);
  model_->coupling != nullptr ? known_.zero() : known_.copy_from(load_);
  add_multiple(known_, 1, carried);
  if (capacity_) {
    capacity_->apply_to_all_rows(start, scratch_);
    add_multiple(known_, shift, scratch_);
  }
  stage_is_new_ = true;
}

void HeatEquations::set_steady(double time) {
  scratch_.zero();
  set_stage({time, time, 0}, scratch_, scratch_);
}

void HeatEquations::stored_since_start(const Array<double>& x, Array<double>& stored) {
  if (!capacity_) return varying_storage_->apply_to_all_rows(x, stored);
  set_multiple(scratch_, -1, *start_);
  add_multiple(scratch_, 1, x);
  rescale(scratch_, forms_.stage_time().shift);
  capacity_->apply_to_all_rows(scratch_, stored);
  if (!varying_storage_) return;
  varying_storage_->apply_to_all_rows(x, scratch_);
  add_multiple(stored, 1, scratch_);
}

bool HeatEquations::capacity_varies_in_time() const {
  const auto has_time = [](const Expression& one) { return one.depends_on(kernels::variable_time); };
  return std::ranges::any_of(model_->materials, [&](const HeatMaterial& material) {
    return has_time(material.density) || has_time(material.specific_heat) ||
           std::ranges::any_of(material.velocity, has_time);
  });
}

bool HeatEquations::has_jumps() const {
  return varying_.has_transitions() || (model_->melts() && model_->carries_heat());
}

void HeatEquations::set_smoothing(double width) {
  smoothing_ = width;
  varying_.set_smoothing(width);
  frozen_varying_.set_smoothing(width);
}

// At each point, a steady step is a Newton step on the integral of k over T. It can cycle only by passing over a peak
// of k, so steps stop at the peaks.
void HeatEquations::limit_step(const Array<double>& x, Array<double>& trial) {
  for (const double barrier : barriers_)
    dofs().device().for_each(x.size(), kernels::StopAt{{}, x.data(), trial.data(), barrier});
  // Outside a narrow melting range, the Jacobian knows nothing of the latent heat.
  for (const HeatMaterial& material : model_->materials) {
    const bool is_carried =
        material.melts() && material.moves() && material.latent_storage == HeatMaterial::Storage::none;
    if (!is_carried && material.latent_storage != HeatMaterial::Storage::at_nodes) continue;
    const double low = material.latent_heat->solidus - model_->datum - smoothing_ / 2;
    const double high = material.latent_heat->liquidus - model_->datum + smoothing_ / 2;
    dofs().device().for_each(x.size(), kernels::StopOnEntry{{}, x.data(), trial.data(), low, high});
  }
}

// Write the Jacobian as J = D - P, where P has the slopes that feed heat back, and solve J w = P 1. By the maximum
// principle, a stable J gives w >= 0. And if w >= -1 then D w = P (1 + w) >= 0, so w >= 0 and J is stable. So no exact
// w has its least value between -1 and 0, which leaves room for the mesh's error. J need not be symmetric.
bool HeatEquations::is_stable() {
  if (!feedback_) return true;
  feedback_->apply({}, scratch_);
  if (one_norm(dofs(), scratch_) == 0) return true;
  if (response_.size() == 0) response_ = dofs().zeros<double>();
  try {
    if (!solver_->solve(scratch_, response_, 1e-6).converged) return false;
  } catch (const BadDiagonal&) {
    return false;
  }
  const double typical = one_norm(dofs(), response_) / static_cast<double>(dofs().global_size());
  const auto count_below = [&](double bound) {
    return dofs().sum(dofs().owned_size(), kernels::CountBelow{{}, response_.data(), bound})[0];
  };
  return count_below(-0.5 - 0.1 * typical) == 0;
}

void HeatEquations::update_load() {
  const double time = forms_.stage_time().time;
  const std::optional<double> last = std::exchange(load_time_, time);
  if (!last || (time != *last && forms_.load_varies())) load_operator_->apply_to_all_rows({}, load_);
}

bool HeatEquations::lead(const Array<double>& x) {
  if (model_->coupling == nullptr) return true;
  const bool has_followed = model_->coupling->follow(forms_.stage_time().time, [&] {
    Solution temperature{.space = dofs().shared_space(), .values = download_values(dofs(), x)};
    for (double& value : temperature.values) value += model_->datum;
    return temperature;
  });
  if (has_followed && !model_->coupling->source().is_zero()) load_operator_->apply_to_all_rows({}, load_);
  return has_followed;
}

void HeatEquations::residual(const Array<double>& x, Array<double>& r) {
  const bool is_in_range = lead(x);
  own_residual(x, r);
  if (!is_in_range) rescale(r, std::numeric_limits<double>::quiet_NaN());
}

void HeatEquations::own_residual(const Array<double>& x, Array<double>& r) {
  matrix_->apply_to_all_rows(x, r);
  add_multiple(r, -1, known_);
  if (model_->coupling != nullptr) add_multiple(r, -1, load_);
  if (!varying_residual_) return;
  varying_residual_->apply_to_all_rows(x, scratch_);
  add_multiple(r, 1, scratch_);
  solver_->operator_changed();
  if (melting_) melting_->changed();
}

void HeatEquations::linearize(const Array<double>& x) {
  linearized_at_ = &x;
  // Tolerances depend on the diagonal. Measuring it at each new stage gives the same one as a restart from here would.
  if (!std::exchange(stage_is_new_, false) || !solver_->settings().deterministic) return;
  solver_->measure_diagonal();
  // LU factors are of the Jacobian itself, which a checkpoint does not hold. So no stage may use those of another.
  if (model_->carries_heat() && forms_.stage_time().shift != 0) solver_->refresh();
}

}  // namespace lobatto
