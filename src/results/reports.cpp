#include "results/reports.h"

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "base/text.h"
#include "model/fields/turned_field.h"
#include "results/field_reports.h"

namespace lobatto {
namespace {

/// Returns null for a report of the kind `of_physics`, since the physics binds all of those together.
FieldReport bind_report(const ReportEntry& entry, const Mesh& mesh, const Observables& observables, int quadrature) {
  if (entry.kind == ReportKind::of_physics) {
    if (observables.bind_own_reports) return nullptr;
  } else if (entry.kind != ReportKind::energy) {
    Field field = find_field(observables.fields, entry.field);
    if (const Value* axes = entry.keys.find("axes"))
      field = turned_field(std::move(field), cylindrical_axes_of((*axes)["cylindrical"], mesh), mesh);
    return bind_field_report(entry, field, mesh, quadrature);
  } else if (observables.energy_density) {
    return bind_field_report(entry, *observables.energy_density, mesh, quadrature);
  }
  throw input_error(entry.place, fmt::format("this analysis cannot give report {}", in_quotes(entry.name)),
                    "Remove it, or report on a field with probe, max, min, mean or integral.");
}

}  // namespace

Reports bind_reports(const Case& input, const Mesh& mesh, const Observables& observables) {
  std::vector<FieldReport> reports;
  std::vector<ReportEntry> of_physics;
  for (const ReportEntry& entry : input.reports) {
    reports.push_back(bind_report(entry, mesh, observables, input.quadrature.value));
    if (!reports.back()) of_physics.push_back(entry);
  }
  Reports own = of_physics.empty() ? nullptr : observables.bind_own_reports(of_physics);
  return [reports = std::move(reports), own = std::move(own)](const Solution& solution) {
    const std::vector<ReportValue> own_values = own ? own(solution) : std::vector<ReportValue>();
    auto next_own = own_values.begin();
    std::vector<ReportValue> values;
    values.reserve(reports.size());
    for (const FieldReport& report : reports) values.push_back(report ? report(solution.nodal()) : *next_own++);
    return values;
  };
}

}  // namespace lobatto
