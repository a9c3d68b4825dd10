#include "problem/results/observables.h"

#include <fmt/core.h>

#include "base/text.h"

namespace lobatto {
namespace {

/// Empty for one that the physics binds together with the others of its kind.
FieldReport bind_report(const ReportEntry& entry, const Mesh& mesh, const Observables& observables, int quadrature) {
  if (entry.kind < ReportKind::heat_flow)
    return bind_field_report(entry, find_field(observables.fields, entry.field), mesh, quadrature);
  if (entry.kind == ReportKind::energy && observables.energy_density)
    return bind_field_report(entry, *observables.energy_density, mesh, quadrature);
  if (entry.kind != ReportKind::energy && observables.bind_support_reports) return nullptr;
  throw input_error(entry.place, fmt::format("this analysis cannot give report {}", in_quotes(entry.name)),
                    "Remove it, or report on a field with probe, max, min, mean or integral.");
}

}  // namespace

Reports bind_reports(const Case& input, const Mesh& mesh, const Observables& observables) {
  std::vector<FieldReport> reports;
  std::vector<ReportEntry> on_supports;
  for (const ReportEntry& entry : input.reports) {
    reports.push_back(bind_report(entry, mesh, observables, input.quadrature.value));
    if (!reports.back()) on_supports.push_back(entry);
  }
  Reports supports = on_supports.empty() ? nullptr : observables.bind_support_reports(on_supports);
  return [reports = std::move(reports), supports = std::move(supports)](const NodalValues& solution) {
    const std::vector<ReportValue> totals = supports ? supports(solution) : std::vector<ReportValue>();
    auto next_total = totals.begin();
    std::vector<ReportValue> values;
    values.reserve(reports.size());
    for (const FieldReport& report : reports) values.push_back(report ? report(solution) : *next_total++);
    return values;
  };
}

}  // namespace lobatto
