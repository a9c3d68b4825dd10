#include "problem/heat/reports.h"

#include "problem/heat/fields.h"
#include "problem/heat/heat_flow.h"

namespace lobatto {

Observables heat_observables(const Case& input, const HeatModel& model, const std::optional<HeatState>& state) {
  const auto heat_flow = [&model, &state,
                          quadrature = input.quadrature.value](const ReportEntry& entry) -> FieldReport {
    return [&state, report = bind_heat_flow(entry, model, quadrature)](const NodalValues&) {
      return report(state.value());
    };
  };
  return {heat_fields(model), model.material_of, energy_density_field(model), heat_flow};
}

}  // namespace lobatto
