#include "physics/maxwell/fields.h"

#include <algorithm>
#include <string>

#include "mesh/geometry/vectors.h"
#include "model/sampling/own_side.h"

namespace lobatto {
namespace {

using VectorAt = Point (*)(const CellState& state, std::size_t point);

Point potential_at(const CellState& state, std::size_t point) {
  return {state.values[3 * point], state.values[3 * point + 1], state.values[3 * point + 2]};
}

Point flux_density_at(const CellState& state, std::size_t point) { return curl_of(&state.gradients[3 * point]); }

/// Even the potential's normal component jumps between cells, so both fields set `needs_gradient`.
Field vector_field(std::string name, VectorAt at) {
  return {.name = std::move(name),
          .components = 3,
          .reported_components = 3,
          .needs_gradient = true,
          .compute = [at](const CellState& state, std::span<double> result) {
            for (std::size_t point = 0; point < state.positions.size(); ++point)
              std::copy_n(at(state, point).begin(), 3, &result[3 * point]);
          }};
}

/// No field reads a coefficient on a cell's boundary, but the fields jump where the coefficients do.
std::shared_ptr<const MaterialFormulas> maxwell_formulas(const MaxwellModel& model) {
  std::vector<std::vector<Expression>> coefficients;
  for (const MaxwellMaterialEntry& entry : model.input->materials)
    coefficients.push_back({entry.permeability, entry.permittivity, entry.reaction});
  return std::make_shared<const MaterialFormulas>(model.material_of, coefficients, model.input->quadrature.value);
}

}  // namespace

Observables maxwell_observables(const MaxwellModel& model) {
  Observables observables{{}, model.material_of};
  observables.components = 3;
  observables.formulas = maxwell_formulas(model);
  add_with_components(vector_field("potential", potential_at), observables.fields);
  add_with_components(vector_field("flux_density", flux_density_at), observables.fields);
  const auto energy = [&model](const CellState& state, std::span<double> result) {
    const Expression& permeability = model.material(state.block, state.cell).permeability;
    for (std::size_t point = 0; point < result.size(); ++point) {
      const Point flux = flux_density_at(state, point);
      result[point] = dot(flux, flux) / (2 * permeability(state.positions[point]));
    }
  };
  observables.energy_density = Field{.name = "energy_density", .needs_gradient = true, .compute = energy};
  return observables;
}

}  // namespace lobatto
