#include "physics/heat/model.h"

#include <algorithm>

#include "kernels/laws/heat.h"
#include "model/sampling/branches.h"

namespace lobatto {
namespace {

bool has_temperature(const Expression& expression) { return expression.depends_on(kernels::variable_temperature); }

template <class List, class Test>
bool holds_for_any(const List& list, const Test& test) {
  return std::any_of(list.begin(), list.end(), test);
}

using ExpressionTest = bool (*)(const Expression&);

/// Whether any coefficient of the material, other than its source, passes the test.
bool any_coefficient(const HeatMaterial& material, ExpressionTest test) {
  return holds_for_any(material.conductivity, test) || test(material.reaction) || test(material.density) ||
         test(material.specific_heat);
}

bool any_expression(const FaceLoad& load, ExpressionTest test) {
  return test(load.flux) || test(load.coefficient) || test(load.ambient) ||
         (load.radiation && (test(load.radiation->emissivity) || test(load.radiation->ambient)));
}

}  // namespace

bool changes_during_run(const Expression& coefficient) {
  return has_temperature(coefficient) || coefficient.depends_on(kernels::variable_time);
}

bool FaceLoad::is_nonlinear() const { return radiation || any_expression(*this, has_temperature); }

bool FaceLoad::varies() const { return is_nonlinear() || changes_during_run(coefficient); }

MaterialTensors HeatModel::conductivities() const {
  MaterialTensors tensors;
  for (const HeatMaterial& material : materials) tensors.push_back(material.conductivity);
  return tensors;
}

bool HeatModel::is_nonlinear() const {
  if (is_coupled_both_ways()) return true;
  return melts() || holds_for_any(expressions(), has_temperature) ||
         holds_for_any(loads, std::mem_fn(&FaceLoad::is_nonlinear));
}

bool HeatModel::carries_heat() const { return holds_for_any(materials, std::mem_fn(&HeatMaterial::moves)); }

bool HeatModel::melts_at_nodes() const {
  return holds_for_any(materials, [](auto& one) { return one.latent_storage == HeatMaterial::Storage::at_nodes; });
}

bool HeatModel::melts() const { return holds_for_any(materials, std::mem_fn(&HeatMaterial::melts)); }

bool HeatModel::materials_vary() const {
  return holds_for_any(materials, [](const HeatMaterial& material) {
    return any_coefficient(material, changes_during_run) || has_temperature(material.source) ||
           material.latent_storage == HeatMaterial::Storage::at_points;
  });
}

bool HeatModel::varies() const {
  return materials_vary() || carries_heat() || melts() || holds_for_any(loads, std::mem_fn(&FaceLoad::varies)) ||
         holds_for_any(contacts, [](auto& contact) { return changes_during_run(contact.resistance); });
}

std::vector<bool> HeatModel::needs_general_laws() const {
  std::vector<bool> needs;
  needs.reserve(materials.size());
  for (const HeatMaterial& material : materials)
    needs.push_back(material.conductivity.size() > 1 || material.source.varies_in_space() ||
                    any_coefficient(material, [](const Expression& one) { return one.varies_in_space(); }));
  return needs;
}

bool HeatModel::conductivity_may_jump_in_space() const {
  return holds_for_any(materials, [](auto& one) { return holds_for_any(one.conductivity, may_jump_in_space); });
}

bool HeatModel::has_symmetric_jacobian() const {
  return !carries_heat() &&
         !holds_for_any(materials, [](auto& one) { return holds_for_any(one.conductivity, has_temperature); }) &&
         !holds_for_any(contacts, [](auto& contact) { return has_temperature(contact.resistance); });
}

bool HeatModel::may_run_away() const { return holds_for_any(exchange_expressions(), has_temperature); }

std::vector<Expression> HeatModel::exchange_expressions() const {
  std::vector<Expression> all;
  for (const HeatMaterial& material : materials) all.insert(all.end(), {material.source, material.reaction});
  for (const FaceLoad& load : loads) {
    all.insert(all.end(), {load.flux, load.coefficient, load.ambient});
    if (load.radiation) all.insert(all.end(), {load.radiation->emissivity, load.radiation->ambient});
  }
  return all;
}

std::vector<Expression> HeatModel::expressions() const {
  std::vector<Expression> all = exchange_expressions();
  for (const HeatMaterial& material : materials) {
    all.insert(all.end(), material.conductivity.begin(), material.conductivity.end());
    all.insert(all.end(), {material.density, material.specific_heat});
    all.insert(all.end(), material.velocity.begin(), material.velocity.end());
  }
  for (const Contact& contact : contacts) all.push_back(contact.resistance);
  for (const FixedValue& entry : fixed) all.push_back(entry.value);
  return all;
}

}  // namespace lobatto
