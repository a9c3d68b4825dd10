#include "problem/heat/varying_terms.h"

#include <utility>

#include "kernels/laws/heat.h"
#include "operators/bound_term.h"
#include "problem/heat/laws/laws.h"

namespace lobatto {
namespace {

/// In the order of kernels::FaceColumn.
std::vector<Expression> columns_of(const FaceLoad& load) {
  std::vector<Expression> row{load.flux, load.coefficient, load.ambient};
  if (const auto& radiation = load.radiation)
    row.insert(row.end(), {radiation->emissivity, radiation->ambient, Expression(radiation->stefan_boltzmann),
                           Expression(radiation->absolute_zero)});
  return row;
}

/// Adds a balance law on these active fields, and returns its Jacobian with no law yet.
SubOperator& add_balance(VaryingHeatTerms::Balance& balance, SubOperator residual, const std::vector<Binding>& fields) {
  Backend& backend = balance.residual.test->backend();
  const int numbers_a_cell = residual.rule.size() * residual.law.outputs.back().width();
  const auto room = [&backend, cells = residual.cells->size(), numbers_a_cell] {
    return point_data_array<double>(backend, cells, numbers_a_cell);
  };
  std::vector<Binding> with_factors = fields;
  with_factors.push_back(stored(std::make_shared<StoredData>(backend, room, numbers_a_cell)));
  balance.jacobian.push_back(
      {"the Jacobian of " + residual.name, residual.cells, residual.rule, {}, with_factors, fields});
  residual.inputs.insert(residual.inputs.end(), fields.begin(), fields.end());
  residual.outputs = with_factors;
  balance.residual.parts.push_back(std::move(residual));
  return balance.jacobian.back();
}

}  // namespace

VaryingHeatTerms::VaryingHeatTerms(const HeatSpaces& spaces, double scale) : spaces_(&spaces), scale_(scale) {
  const HeatModel& model = spaces.model();
  Backend& backend = spaces.backend();
  const auto add = [&](const std::vector<Entity>& members, const std::vector<Expression>& row, int columns,
                       std::vector<Patch>& patches) {
    auto table =
        std::make_shared<DeviceExpressions>(backend.device(), std::vector<std::vector<Expression>>{row}, columns);
    for (const CellSet& faces : face_sets(*model.mesh, members)) patches.emplace_back(backend, faces, table);
    return table;
  };
  if (model.materials_vary()) add_cells();
  for (const FaceLoad& load : model.loads)
    if (load.varies())
      face_tables_.push_back(add(load.faces, columns_of(load), kernels::face_absolute_zero + 1, faces_));
  for (const Contact& contact : model.contacts)
    if (changes_during_run(contact.resistance))
      face_tables_.push_back(add(contact.faces, {contact.resistance}, 1, contacts_));
}

void VaryingHeatTerms::add_cells() {
  const HeatModel& model = spaces_->model();
  std::vector<std::vector<Expression>> rows;  // in the order of kernels::CellColumn
  for (const HeatMaterial& material : model.materials) {
    rows.push_back({material.reaction, material.source, material.density, material.specific_heat, Expression()});
    rows.back().insert(rows.back().end(), material.conductivity.begin(), material.conductivity.end());
  }
  cell_table_ = std::make_shared<DeviceExpressions>(spaces_->backend().device(), rows, kernels::cell_conductivity + 6);
  for (int block = 0; block < std::ssize(model.mesh->blocks); ++block)
    cells_.emplace_back(spaces_->backend(), select_cells(*model.mesh, block), cell_table_, &model.material_of[block]);
}

void VaryingHeatTerms::set_instant(const Instant& instant) {
  for (const auto& table : face_tables_) table->set_variable(kernels::variable_time, instant.time);
  if (!cell_table_) return;
  cell_table_->set_variable(kernels::variable_time, instant.time);
  cell_table_->set_constant(kernels::cell_shift, instant.shift);
}

VaryingHeatTerms::Balance VaryingHeatTerms::balance(const std::shared_ptr<Dofs>& dofs, int points,
                                                    const std::shared_ptr<StoredData>& base) const {
  Balance balance{{dofs, dofs, {}}, {}};
  const auto part_on = [&](HeatLawKind kind, const char* what, const Patch& patch) {
    return heat_law_part(kind, term_name(what, patch, *dofs), patch, gauss_rule(patch.cells()->shape, points), scale_);
  };
  for (const Patch& patch : cells_) {
    const SubOperator part = part_on(HeatLawKind::cell_balance, "conduction", patch);
    const Binding u = active_field(*dofs, *part.cells, part.rule);
    set_transport_law(add_balance(balance, part, {u}));
    balance.residual.parts.back().inputs.push_back({u.restriction, u.basis, base});
  }
  for (const Patch& patch : faces_) {
    const SubOperator part = part_on(HeatLawKind::face_balance, "heat loss", patch);
    set_mass_law(add_balance(balance, part, {active_field(*dofs, *part.cells, part.rule)}));
  }
  for (const Patch& patch : contacts_) {
    const SubOperator part = part_on(HeatLawKind::contact_balance, "contact", patch);
    const std::vector sides{active_field(*dofs, *part.cells, part.rule),
                            spaces_->field_across(*dofs, *part.cells, part.rule)};
    add_balance(balance, part, sides).law = contact_law();
  }
  return balance;
}

std::vector<SubOperator> VaryingHeatTerms::approximation(const Dofs& dofs, int points, const Dofs& fine,
                                                         const std::shared_ptr<StoredData>& temperature) const {
  std::vector<SubOperator> parts;
  const auto add = [&](HeatLawKind kind, const char* what, const Patch& patch) -> SubOperator& {
    const Rule rule = gauss_rule(patch.cells()->shape, points);
    const std::string name = term_name(what, patch, dofs);
    SubOperator factors = heat_law_part(kind, "the factors of " + name, patch, rule, scale_);
    factors.inputs.push_back(active_field(fine, *patch.cells(), rule));
    factors.inputs.back().data = temperature;
    const Binding u = active_field(dofs, *patch.cells(), rule);
    return parts.emplace_back(SubOperator{
        name, patch.cells(), rule, {}, {u, stored(data_from_term(dofs.backend(), std::move(factors)))}, {u}});
  };
  for (const Patch& patch : cells_)
    set_diffusion_law(add(HeatLawKind::cell_factors, "conduction", patch), GeometryClass::general, 1, true);
  for (const Patch& patch : faces_) set_mass_law(add(HeatLawKind::face_factor, "heat loss", patch));
  return parts;
}

}  // namespace lobatto
