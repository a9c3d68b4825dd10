#include "physics/maxwell/fields.h"

#include <algorithm>
#include <string>

#include "model/fields/solution_sampler.h"
#include "model/sampling/own_side.h"

namespace lobatto {
namespace {

void find_potentials(SolutionSampler& solution, std::span<Lanes> result) {
  std::ranges::copy(solution.values(), result.begin());
}

/// From the gradients of the three components.
LOBATTO_HD LanePoint lane_curl(const LanePoint* g) { return {g[2][1] - g[1][2], g[0][2] - g[2][0], g[1][0] - g[0][1]}; }

void find_flux_densities(SolutionSampler& solution, std::span<Lanes> result) {
  const std::span<const LanePoint> gradients = solution.gradients();
  for (std::size_t first = 0; first < gradients.size(); first += 3)
    std::ranges::copy(lane_curl(&gradients[first]), &result[first]);
}

/// `result` holds the permeabilities at first.
LOBATTO_IN_LANES void find_magnetic_energies(std::span<const LanePoint> gradients, std::span<Lanes> result) {
  for (std::size_t point = 0; point < result.size(); ++point) {
    const LanePoint flux = lane_curl(&gradients[3 * point]);
    result[point] = lane_dot(flux, flux) / (2 * result[point]);
  }
}

/// H and B. `result` starts with the permeabilities.
LOBATTO_IN_LANES void find_magnetic_fields(std::span<const LanePoint> gradients, std::span<Lanes> result) {
  for (std::size_t point = gradients.size() / 3; point-- > 0;) {
    const LanePoint flux = lane_curl(&gradients[3 * point]);
    const Lanes reluctivity = 1 / result[point];
    for (int i = 0; i < 3; ++i) {
      result[6 * point + i] = reluctivity * flux[i];
      result[6 * point + 3 + i] = flux[i];
    }
  }
}

void find_permeabilities(const MaxwellModel& model, SolutionSampler& solution, std::span<Lanes> result) {
  for (int lane = 0; lane < lane_count; ++lane)
    solution.evaluate(model.material(solution.block(), solution.cells()[lane]).permeability, lane,
                      result.first(solution.point_count()));
}

/// Even the potential's normal component jumps between cells, so both fields set `needs_gradient`.
Field vector_field(std::string name, void (*compute)(SolutionSampler&, std::span<Lanes>)) {
  return {
      .name = std::move(name), .components = 3, .reported_components = 3, .needs_gradient = true, .compute = compute};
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
  add_with_components(vector_field("potential", find_potentials), observables.fields);
  add_with_components(vector_field("flux_density", find_flux_densities), observables.fields);
  const auto energy = [&model](SolutionSampler& solution, std::span<Lanes> result) {
    find_permeabilities(model, solution, result);
    find_magnetic_energies(solution.gradients(), result);
  };
  observables.energy_density = Field{.name = "energy_density", .needs_gradient = true, .compute = energy};
  const auto fields = [&model](SolutionSampler& solution, std::span<Lanes> result) {
    find_permeabilities(model, solution, result);
    find_magnetic_fields(solution.gradients(), result);
  };
  observables.flux = Field{.name = "magnetic_field",
                           .components = 6,
                           .needs_gradient = true,
                           .compute = fields,
                           .formulas = observables.formulas};
  return observables;
}

}  // namespace lobatto
