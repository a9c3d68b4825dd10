#include "physics/heat/varying_terms.h"

#include <utility>

#include "kernels/laws/heat.h"
#include "operators/bound_term.h"
#include "physics/heat/laws/laws.h"
#include "physics/heat/material_table.h"

namespace lobatto {
namespace {

/// In the order of kernels::FaceColumn.
std::vector<Expression> columns_of(const FaceLoad& load, double datum) {
  std::vector<Expression> row{Expression(datum), load.flux, load.coefficient, load.ambient};
  if (const auto& radiation = load.radiation)
    row.insert(row.end(), {radiation->emissivity, radiation->ambient, Expression(radiation->stefan_boltzmann),
                           Expression(radiation->absolute_zero)});
  return row;
}

}  // namespace

VaryingHeatTerms::VaryingHeatTerms(const HeatSpaces& spaces, double scale, Choice choice, const VaryingHeatTerms* twin)
    : spaces_(&spaces), scale_(scale) {
  const bool takes_all = choice == Choice::all_but_face_loads;
  const HeatModel& model = spaces.model();
  Backend& backend = spaces.backend();
  const auto add = [&](const std::vector<Entity>& members, const std::vector<Expression>& row, int columns,
                       std::vector<Patch>& patches) {
    auto table =
        std::make_shared<DeviceExpressions>(backend.device(), std::vector<std::vector<Expression>>{row}, columns);
    for (const CellSet& faces : face_sets(*model.mesh, members)) patches.emplace_back(backend, faces, table);
    return table;
  };
  if (takes_all || model.materials_vary()) add_cells(twin);
  if (model.melts_at_nodes() && !twin) melting_.emplace(spaces, scale);
  if (model.carries_heat()) carried_.emplace(spaces, scale, twin ? &*twin->carried_ : nullptr);
  for (const FaceLoad& load : model.loads)
    if (!takes_all && load.varies())
      face_tables_.push_back(add(load.faces, columns_of(load, model.datum), kernels::face_absolute_zero + 1, faces_));
  for (const Contact& contact : model.contacts)
    if (takes_all || changes_during_run(contact.resistance))
      face_tables_.push_back(add(contact.faces, {contact.resistance, Expression(model.datum)}, 2, contacts_));
}

void VaryingHeatTerms::add_cells(const VaryingHeatTerms* twin) {
  const HeatModel& model = spaces_->model();
  const Mesh& mesh = *model.mesh;
  Backend& backend = spaces_->backend();
  cell_table_ = material_table(model, backend.device(), HeatTerms::cells);
  if (twin) {
    for (const Patch& patch : twin->cells_) cells_.push_back(patch.with(cell_table_));
    for (const Patch& patch : twin->with_transitions_) with_transitions_.push_back(patch.with(cell_table_));
    return;
  }
  for (ClassOfCells& each : sort_cells(mesh, model.material_of, model.needs_general_laws())) {
    const std::vector<int>& materials = model.material_of[each.cells.block];
    cells_.push_back(each.geometry == GeometryClass::affine
                         ? Patch::of_affine_cells(backend, std::move(each.cells), cell_table_, materials)
                         : Patch(backend, std::move(each.cells), cell_table_, &materials));
  }
  std::vector<bool> is_steep;
  is_steep.reserve(model.materials.size());
  for (const HeatMaterial& material : model.materials)
    is_steep.push_back(!conductivity_transitions(material, model).empty());
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const std::vector<int>& materials = model.material_of[block];
    CellSet steep = select_cells(mesh, block, [&](int cell) -> bool { return is_steep[materials[cell]]; });
    if (mesh.communicator.any(steep.size() > 0))
      with_transitions_.emplace_back(backend, std::move(steep), cell_table_, &materials);
  }
}

void VaryingHeatTerms::set_stage_time(const StageTime& stage_time) {
  for (const auto& table : face_tables_) table->set_variable(kernels::variable_time, stage_time.time);
  if (cell_table_) set_material_times(*cell_table_, stage_time);
  if (melting_) melting_->set_stage_time(stage_time);
  if (carried_) carried_->set_stage_time(stage_time);
}

void VaryingHeatTerms::set_smoothing(double width) {
  if (cell_table_) cell_table_->set_constant(kernels::cell_blur, width);
  if (carried_) carried_->set_smoothing(width);
}

HeatBalance VaryingHeatTerms::balance(const std::shared_ptr<Dofs>& dofs, int points,
                                      const std::shared_ptr<StoredData>& start, CellDifferences* differences) const {
  HeatBalance balance{.residual = {dofs, dofs, {}}, .storage = {dofs, dofs, {}}, .feedback = {nullptr, dofs, {}}};
  const auto add_feedback = [&](const Patch& patch) {
    const SubOperator& slopes = balance.jacobian.back();
    balance.feedback.parts.push_back({"the feedback of " + balance.residual.parts.back().name,
                                      slopes.cells,
                                      slopes.rule,
                                      feedback_law(patch),
                                      {slopes.inputs.back()},
                                      slopes.outputs});
  };
  const auto add_level = [&] {
    SubOperator& part = balance.residual.parts.back();
    const auto zeros = [count = part.cells->size()] { return std::vector<double>(count); };
    Binding level = differences ? differences->bind(part) : stored(data_from_host(dofs->backend(), zeros));
    part.inputs.push_back(std::move(level));
  };
  const auto part_on = [&](HeatLawKind kind, const char* what, const Patch& patch) {
    return heat_law_part(kind, term_name(what, patch, *dofs), patch, gauss_rule(patch.cells()->shape, points), scale_);
  };
  for (const Patch& patch : cells_) {
    const SubOperator part = part_on(HeatLawKind::cell_balance, "conduction", patch);
    const Binding u = active_field(*dofs, *part.cells, part.rule);
    set_transport_law(balance.add(part, {u}), patch);
    balance.residual.parts.back().inputs.push_back({u.restriction, u.basis, start});
    add_feedback(patch);
    SubOperator& storage = balance.storage.parts.emplace_back(part_on(HeatLawKind::cell_storage, "storage", patch));
    storage.inputs = balance.residual.parts.back().inputs;
    storage.outputs = {u};
    add_level();
  }
  for (const Patch& patch : with_transitions_) {
    const Rule rule = gauss_rule(patch.cells()->shape, points);
    const SubOperator part = transition_part(
        TransitionLawKind::balance, term_name("jumps in conductivity", patch, *dofs), patch, rule, points, scale_);
    set_flux_slopes_law(balance.add(part, {active_field(*dofs, *part.cells, rule)}));
    add_level();
  }
  for (const Patch& patch : faces_) {
    const SubOperator part = part_on(HeatLawKind::face_balance, "heat loss", patch);
    set_mass_law(balance.add(part, {active_field(*dofs, *part.cells, part.rule)}));
    add_feedback(patch);
  }
  for (const Patch& patch : contacts_) {
    const SubOperator part = part_on(HeatLawKind::contact_balance, "contact", patch);
    const std::vector sides{active_field(*dofs, *part.cells, part.rule),
                            spaces_->field_across(*dofs, *part.cells, part.rule)};
    balance.add(part, sides).law = contact_law();
  }
  if (melting_) melting_->add_to(balance, points, start);
  if (carried_) carried_->add_to(balance, points, start);
  return balance;
}

std::vector<SubOperator> VaryingHeatTerms::approximation(const Dofs& dofs, int points, const Dofs& fine,
                                                         const std::shared_ptr<StoredData>& temperature) const {
  std::vector<SubOperator> parts;
  const auto add = [&](auto kind, const char* what, const Patch& patch) -> SubOperator& {
    const Rule rule = gauss_rule(patch.cells()->shape, points);
    const std::string name = term_name(what, patch, dofs);
    SubOperator factors;
    if constexpr (std::is_same_v<decltype(kind), HeatLawKind>) {
      factors = heat_law_part(kind, "the factors of " + name, patch, rule, scale_);
    } else {
      factors = transition_part(kind, "the factors of " + name, patch, rule, points, scale_);
    }
    factors.inputs.push_back(active_field(fine, *patch.cells(), rule));
    factors.inputs.back().data = temperature;
    const Binding u = active_field(dofs, *patch.cells(), rule);
    return parts.emplace_back(SubOperator{
        name, patch.cells(), rule, {}, {u, stored(data_from_term(dofs.backend(), std::move(factors)))}, {u}});
  };
  for (const Patch& patch : cells_) set_conduction_law(add(HeatLawKind::cell_factors, "conduction", patch), patch);
  for (const Patch& patch : with_transitions_)
    set_diffusion_law(add(TransitionLawKind::factors, "jumps in conductivity", patch), GeometryClass::general, 1,
                      false);
  for (const Patch& patch : faces_) set_mass_law(add(HeatLawKind::face_factor, "heat loss", patch));
  if (carried_) carried_->add_approximation(parts, dofs, points, fine, temperature);
  return parts;
}

}  // namespace lobatto
