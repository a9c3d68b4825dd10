#include "problem/heat/reports.h"

#include <algorithm>

#include "problem/heat/fields.h"
#include "problem/heat/heat_flow.h"

namespace lobatto {

bool reports_heat_flow(const Case& input) {
  return std::any_of(input.reports.begin(), input.reports.end(),
                     [](const ReportEntry& entry) { return entry.kind == ReportKind::heat_flow; });
}

Observables heat_observables(const Case& input, const HeatModel& model, const std::optional<HeatState>& state) {
  const auto heat_flows = [&model, &state, quadrature = input.quadrature.value](std::span<const ReportEntry> entries) {
    return bind_heat_flows(entries, model, state, quadrature);
  };
  const auto formulas = heat_formulas(model, input.quadrature.value);
  return {heat_fields(model, formulas), model.material_of, energy_density_field(model), heat_flows, 1, formulas};
}

}  // namespace lobatto
