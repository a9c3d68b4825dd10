#include "problem/heat/reports.h"

#include "problem/heat/fields.h"
#include "problem/heat/heat_flow.h"

namespace lobatto {

Observables heat_observables(const Case& input, const HeatModel& model, const std::optional<HeatState>& state) {
  const auto heat_flows = [&model, &state, quadrature = input.quadrature.value](std::span<const ReportEntry> entries) {
    return bind_heat_flows(entries, model, state, quadrature);
  };
  return {heat_fields(model), model.material_of, energy_density_field(model), heat_flows};
}

}  // namespace lobatto
