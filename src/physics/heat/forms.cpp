#include "physics/heat/forms.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/forms/cell_metrics.h"
#include "model/forms/mass.h"
#include "model/scalar/contact.h"
#include "operators/bound_term.h"
#include "physics/heat/joint_heat.h"
#include "physics/heat/laws/laws.h"

namespace lobatto {
namespace {

double scale_of(const HeatModel& model, double shift) {
  return operator_scale(*model.mesh, model.material_of, [&](int index, const Point& middle, double size) {
    const HeatMaterial& material = model.materials[index];
    const EvaluationPoint here{middle, 0, model.typical_temperature};
    const double capacity = shift == 0 ? 0 : here.of(material.density) * here.of(material.specific_heat);
    return here.of(material.conductivity[0]) + (here.of(material.reaction) + shift * capacity) * size * size;
  });
}

std::vector<DiffusionMaterial> conductors(const HeatModel& model, bool with_capacity) {
  std::vector<DiffusionMaterial> materials;
  for (const HeatMaterial& material : model.materials)
    materials.push_back({material.conductivity, material.reaction, with_capacity ? material.density : Expression(),
                         with_capacity ? material.specific_heat : Expression()});
  return materials;
}

}  // namespace

HeatForms::HeatForms(std::shared_ptr<HeatSpaces> spaces, double shift)
    : spaces_(std::move(spaces)),
      model_(&spaces_->model()),
      stage_time_{0, shift},
      scale_(scale_of(*model_, shift)),
      at_points_(model_->points, spaces_->backend()),
      ties_(*spaces_) {
  const Mesh& mesh = *model_->mesh;
  Backend& backend = spaces_->backend();
  const auto table = [&](const std::vector<Expression>& row) {
    return std::make_shared<DeviceExpressions>(backend.device(), std::vector<std::vector<Expression>>{row}, 3);
  };
  if (!model_->materials_vary()) {
    conduction_.emplace("conduction", backend, mesh, conductors(*model_, shift != 0), model_->material_of, scale_);
    conduction_->set_shift(shift);
    add_sources();
  }
  update_metrics();

  for (const FaceLoad& load : model_->loads) {
    if (load.varies()) continue;
    load_tables_.push_back(table({load.flux, load.coefficient, load.ambient.minus(model_->datum)}));
    for (const CellSet& faces : face_sets(mesh, load.faces)) {
      loads_.emplace_back(backend, faces, load_tables_.back());
      if (!load.coefficient.is_zero()) convection_.emplace_back(backend, faces, table({load.coefficient}));
    }
  }
  for (const Contact& contact : model_->contacts)
    if (!changes_during_run(contact.resistance))
      for (const CellSet& faces : face_sets(mesh, contact.faces))
        contacts_.emplace_back(backend, faces, table({contact.resistance}));
}

void HeatForms::add_sources() {
  const Mesh& mesh = *model_->mesh;
  std::vector<std::vector<Expression>> sources;
  for (const HeatMaterial& material : model_->materials)
    sources.push_back({material.source, material.reaction, Expression(-model_->datum)});
  load_tables_.push_back(std::make_shared<DeviceExpressions>(spaces_->backend().device(), sources, 3));
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const std::vector<int>& materials = model_->material_of[block];
    CellSet heated = select_cells(mesh, block, [&](int cell) {
      const HeatMaterial& material = model_->materials[materials[cell]];
      return !material.source.is_zero() || (model_->datum != 0 && !material.reaction.is_zero());
    });
    if (mesh.communicator.any(heated.size() > 0))
      loads_.emplace_back(spaces_->backend(), std::move(heated), load_tables_.back(), &materials);
  }
}

void HeatForms::update_metrics() {
  *metrics_ = diffusion_metrics(*model_->mesh, conductors(*model_, stage_time_.shift != 0), model_->material_of, scale_,
                                stage_time_.shift, model_->typical_temperature);
}

void HeatForms::set_stage_time(const StageTime& stage_time) {
  const StageTime last = std::exchange(stage_time_, stage_time);
  if (stage_time.time != last.time)
    for (const auto& table : load_tables_) table->set_variable(kernels::variable_time, stage_time.time);
  at_points_.set_time(stage_time.time);
  if (stage_time.shift == last.shift) return;
  if (conduction_) conduction_->set_shift(stage_time.shift);
  update_metrics();
}

bool HeatForms::load_varies() const {
  return model_->points.varies(PointRole::load) ||
         std::any_of(load_tables_.begin(), load_tables_.end(),
                     [](const auto& table) { return table->depends_on(kernels::variable_time); });
}

CellMetrics HeatForms::metrics() const {
  return [metrics = metrics_](int block, int cell) { return (*metrics)(block, cell); };
}

Form HeatForms::matrix(const std::shared_ptr<Dofs>& dofs, int points) const {
  Form form{dofs, dofs, {}, metrics()};
  if (conduction_) form.parts = conduction_->parts(*dofs, {points});
  for (const Patch& faces : convection_)
    form.parts.push_back(mass_part("convection", faces, *dofs, gauss_rule(faces.cells()->shape, points), scale_));
  for (const Patch& faces : contacts_) form.parts.push_back(contact_part(*spaces_, faces, *dofs, points, scale_));
  ties_.add_to(form, points, scale_);
  at_points_.add_to(form, PointRole::ground, scale_);
  return form;
}

int HeatForms::level_points(int degree, int max_points) const {
  // Fewer points would miss a good conductor in some of the cells that its surface cuts.
  if (model_->conductivity_may_jump_in_space()) return max_points;
  const bool has_mass = model_->varies() || conduction_->has_reaction() || !convection_.empty() ||
                        !model_->contacts.empty() || model_->has_resistive_ties();
  return scalar_level_points(*model_->mesh, degree, max_points, has_mass);
}

Form HeatForms::capacity(const std::shared_ptr<Dofs>& dofs, int points, double factor) const {
  const Mesh& mesh = *model_->mesh;
  Backend& backend = spaces_->backend();
  std::vector<std::vector<Expression>> rows;
  for (const HeatMaterial& material : model_->materials) rows.push_back({material.density, material.specific_heat});
  const auto table = std::make_shared<const DeviceExpressions>(backend.device(), rows, 2);
  Form form{dofs, dofs, {}};
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const Patch patch(backend, select_cells(mesh, block), table, &model_->material_of[block]);
    const Rule rule = gauss_rule(mesh.blocks[block].shape, points);
    const std::string name = term_name("capacity", patch, *dofs);
    const auto factors = data_from_term(
        backend, heat_law_part(HeatLawKind::capacity_factor, "the factors of " + name, patch, rule, factor));
    const Binding u = active_field(*dofs, *patch.cells(), rule);
    set_mass_law(form.parts.emplace_back(SubOperator{name, patch.cells(), rule, {}, {u, stored(factors)}, {u}}));
  }
  return form;
}

Form HeatForms::load(const std::shared_ptr<Dofs>& dofs, int points) const {
  Form form{nullptr, dofs, {}};
  for (const Patch& patch : loads_)
    form.parts.push_back(load_part("the load", patch, *dofs, gauss_rule(patch.cells()->shape, points), scale_));
  at_points_.add_to(form, PointRole::load, scale_);
  add_joint_heat(form, *spaces_, points, scale_);
  return form;
}

}  // namespace lobatto
