#include "problem/heat/fields.h"

#include <algorithm>

#include "problem/heat/conductivity.h"
#include "problem/sampling/own_side.h"

namespace lobatto {
namespace {

/// `store(flux, gradient, out)` writes one point's components.
template <class Store>
Field from_flux(const HeatModel& model, std::string name, int components, Store store) {
  const auto compute = [&model, components, store](const CellState& state, std::span<double> result) {
    const std::vector<Expression>& conductivity =
        model.materials[model.material_of[state.block][state.cell]].conductivity;
    const bool varies = !all_constant(conductivity);
    SymmetricMatrix k{};
    for (std::size_t point = 0; point < state.gradients.size(); ++point) {
      if (varies || point == 0)
        k = conductivity_at(conductivity, {state.positions[point], state.time, state.values[point]});
      store(flux_of(k, state.gradients[point]), state.gradients[point], &result[point * components]);
    }
  };
  return {std::move(name), components, std::min(components, model.mesh->space_dimension), true, compute};
}

}  // namespace

Field temperature_field() { return {"temperature", 1, 1, false, {}}; }

std::shared_ptr<const MaterialFormulas> heat_formulas(const HeatModel& model, int quadrature) {
  std::vector<std::vector<Expression>> conductivities;
  for (const HeatMaterial& material : model.materials) conductivities.push_back(material.conductivity);
  return std::make_shared<const MaterialFormulas>(model.material_of, conductivities, quadrature);
}

Field energy_density_field(const HeatModel& model) {
  return from_flux(model, "energy_density", 1,
                   [](const Point& flux, const Point& gradient, double* out) { *out = -0.5 * dot(flux, gradient); });
}

std::vector<Field> heat_fields(const HeatModel& model, std::shared_ptr<const MaterialFormulas> formulas) {
  std::vector<Field> fields{temperature_field()};
  fields.front().needs_gradient = !model.contacts.empty();  // it jumps, and is seen from both sides
  Field heat_flux = from_flux(model, "heat_flux", 3, [](const Point& flux, const Point&, double* out) {
    std::copy(flux.begin(), flux.end(), out);
  });
  heat_flux.formulas = std::move(formulas);
  add_with_components(heat_flux, fields);
  return fields;
}

}  // namespace lobatto
