#include "physics/heat/observables.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "kernels/laws/heat_material.h"
#include "model/fields/given_jumps.h"
#include "model/fields/own_adjoints.h"
#include "model/fields/solution_sampler.h"
#include "model/points/loaded_cells.h"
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

/// Whether heat leaves or is stored in the materials, or their sources depend on the temperature.
bool exchanges_heat_inside(const HeatCase& input, const HeatModel& model) {
  const auto exchanges = [](const HeatMaterial& one) {
    return one.moves() || !one.reaction.is_zero() || one.source.depends_on(kernels::variable_temperature);
  };
  return input.analysis != Analysis::steady || model.coupling != nullptr || model.points.has(PointRole::ground) ||
         std::ranges::any_of(model.materials, exchanges);
}

bool is_flow_balanced(const HeatCase& input, const HeatModel& model, const ReportEntry& report) {
  std::vector<EntityList> outlets;  // where the flow depends on the solution
  for (const FixedValue& entry : model.fixed) append_members(entry.groups, outlets);
  for (const FaceLoad& load : model.loads)
    if (load.radiation || !load.coefficient.is_zero() || load.flux.depends_on(kernels::variable_temperature))
      outlets.push_back({model.mesh->dimension - 1, load.faces});
  return avoids(report, *model.mesh, outlets) ||
         (!exchanges_heat_inside(input, model) && covers(report, *model.mesh, outlets));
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
  observables.flux = flux_with_gradient(model, model.conductivities(), heat_flux.name);
  observables.flux->formulas = observables.formulas;
  observables.own_adjoints = std::make_shared<const OwnAdjoints>(OwnAdjoints{
      [&input, &model](const ReportEntry& report, int /*entry*/) { return is_flow_balanced(input, model, report); },
      [&model](double time) { return cells_under_loads(model.points, time); }});
  return observables;
}

}  // namespace lobatto
