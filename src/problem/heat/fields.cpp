#include "problem/heat/fields.h"

#include <algorithm>

#include "mesh/vectors.h"
#include "problem/heat/conductivity.h"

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

Field heat_flux_field(const HeatModel& model) {
  return from_flux(model, "heat_flux", 3,
                   [](const Point& flux, const Point&, double* out) { std::copy(flux.begin(), flux.end(), out); });
}

Field energy_density_field(const HeatModel& model) {
  return from_flux(model, "energy_density", 1,
                   [](const Point& flux, const Point& gradient, double* out) { *out = -0.5 * dot(flux, gradient); });
}

std::vector<Field> heat_fields(const HeatModel& model) {
  std::vector<Field> fields{temperature_field(), heat_flux_field(model)};
  fields.front().needs_gradient = !model.contacts.empty();  // it jumps, and is seen from both sides
  for (int i = 0; i < model.mesh->space_dimension; ++i)
    fields.push_back(from_flux(model, std::string("heat_flux_") + "xyz"[i], 1,
                               [i](const Point& flux, const Point&, double* out) { *out = flux[i]; }));
  fields.push_back(from_flux(model, "heat_flux_magnitude", 1,
                             [](const Point& flux, const Point&, double* out) { *out = length_of(flux); }));
  return fields;
}

}  // namespace lobatto
