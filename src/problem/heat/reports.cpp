#include "problem/heat/reports.h"

#include "problem/heat/fields.h"
#include "problem/heat/heat_flow.h"
#include "problem/results/field_reports.h"

namespace lobatto {

std::vector<HeatReport> bind_heat_reports(const Case& input, const HeatModel& model) {
  const std::vector<Field> fields = heat_fields(model);
  const int quadrature = input.quadrature.value;
  std::vector<HeatReport> reports;
  for (const ReportEntry& entry : input.reports) {
    if (entry.kind == ReportKind::heat_flow) {
      reports.push_back(bind_heat_flow(entry, model, quadrature));
      continue;
    }
    const Field field =
        entry.kind == ReportKind::energy ? energy_density_field(model) : find_field(fields, entry.field);
    reports.emplace_back([report = bind_field_report(entry, field, *model.mesh, quadrature)](const HeatState& state) {
      return report({&state.space, state.temperature});
    });
  }
  return reports;
}

}  // namespace lobatto
