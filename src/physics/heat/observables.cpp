#include "physics/heat/observables.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "kernels/laws/heat_material.h"
#include "model/fields/given_jumps.h"
#include "model/fields/solution_sampler.h"
#include "model/sampling/own_side.h"
#include "model/scalar/boundary_flows.h"
#include "model/scalar/flux_fields.h"
#include "physics/heat/face_loads.h"
#include "physics/heat/failures.h"

namespace lobatto {
namespace {

Field temperature_field(const HeatCase& input, const HeatModel& model) {
  Field temperature = scalar_field(model, "temperature");
  // A mode has either sign, and its fixed values are all 0.
  if (input.analysis == Analysis::modal) return temperature;

  if (model.absolute_zero)
    temperature.lower_bound = {*model.absolute_zero, [&input, &model](const std::string& subject, double time) {
                                 return below_absolute_zero(input, model, subject, time);
                               }};
  temperature.given_jumps = std::make_shared<GivenJumps>(model.fixed, input.time.initial);
  return temperature;
}

/// It is 0 in a material with no latent heat.
Field liquid_fraction_field(const HeatModel& model) {
  const auto compute = [&model](SolutionSampler& solution, std::span<Lanes> result) {
    const std::span<const Lanes> temperatures = solution.values();
    for (int lane = 0; lane < lane_count; ++lane) {
      const std::optional<LatentHeat>& latent =
          model.materials[model.material_of[solution.block()][solution.cells()[lane]]].latent_heat;
      for (std::size_t point = 0; point < temperatures.size(); ++point)
        result[point].lane[lane] =
            latent ? kernels::liquid_fraction(latent->solidus, latent->liquidus, temperatures[point].lane[lane]).value
                   : 0;
    }
  };
  // It jumps between materials. With `needs_gradient`, a field is sampled from both sides of a face.
  return {.name = "liquid_fraction", .needs_gradient = true, .compute = compute};
}

}  // namespace

Observables heat_observables(const HeatCase& input, const HeatModel& model) {
  const int quadrature = input.quadrature.value;
  Observables observables{
      .fields = {temperature_field(input, model)},
      .materials = model.material_of,
      .energy_density = dissipation_field(model, model.conductivities(), "energy_density", 0.5),
      .formulas = std::make_shared<const MaterialFormulas>(model.material_of, model.conductivities(), quadrature)};

  Field heat_flux = flux_field(model, model.conductivities(), "heat_flux");
  heat_flux.formulas = observables.formulas;
  add_with_components(heat_flux, observables.fields);
  if (std::ranges::any_of(model.materials, [](const HeatMaterial& one) { return one.latent_heat.has_value(); }))
    observables.fields.push_back(liquid_fraction_field(model));

  observables.bind_own_reports = [&model, quadrature](std::span<const ReportEntry> entries) {
    return bind_outflows(entries, model, model.conductivities(), quadrature,
                         {index_faces(model.loads, *model.mesh), std::bind_front(find_heat_loss, std::cref(model)),
                          loads_vary_in_space(model)});
  };
  return observables;
}

}  // namespace lobatto
