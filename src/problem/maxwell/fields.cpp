#include "problem/maxwell/fields.h"

#include <algorithm>
#include <string>

#include "mesh/vectors.h"

namespace lobatto {
namespace {

using VectorAt = Point (*)(const CellState& state, std::size_t point);

Point potential_at(const CellState& state, std::size_t point) {
  return {state.values[3 * point], state.values[3 * point + 1], state.values[3 * point + 2]};
}

Point flux_density_at(const CellState& state, std::size_t point) { return curl_of(&state.gradients[3 * point]); }

/// `store(vector, out)` writes one point's components. Even the potential's normal part jumps between cells.
template <class Store>
Field from_vector(std::string name, int components, VectorAt vector_at, Store store) {
  return {std::move(name), components, components, true, [=](const CellState& state, std::span<double> result) {
            for (std::size_t point = 0; point < state.positions.size(); ++point)
              store(vector_at(state, point), &result[point * components]);
          }};
}

void add_vector_fields(const std::string& name, VectorAt at, std::vector<Field>& fields) {
  fields.push_back(from_vector(name, 3, at, [](const Point& v, double* out) { std::copy(v.begin(), v.end(), out); }));
  for (int i = 0; i < 3; ++i)
    fields.push_back(from_vector(name + '_' + "xyz"[i], 1, at, [i](const Point& v, double* out) { *out = v[i]; }));
  fields.push_back(from_vector(name + "_magnitude", 1, at, [](const Point& v, double* out) { *out = length_of(v); }));
}

}  // namespace

Observables maxwell_observables(const MaxwellModel& model) {
  Observables observables{{}, model.material_of};
  observables.components = 3;
  add_vector_fields("potential", potential_at, observables.fields);
  add_vector_fields("flux_density", flux_density_at, observables.fields);
  const auto energy = [&model](const CellState& state, std::span<double> result) {
    const Expression& permeability = model.material(state.block, state.cell).permeability;
    for (std::size_t point = 0; point < result.size(); ++point) {
      const Point flux = flux_density_at(state, point);
      result[point] = dot(flux, flux) / (2 * permeability(state.positions[point]));
    }
  };
  observables.energy_density = Field{"energy_density", 1, 1, true, energy};
  return observables;
}

}  // namespace lobatto
