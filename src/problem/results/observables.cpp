#include "problem/results/observables.h"

#include <fmt/core.h>

#include "base/text.h"

namespace lobatto {
namespace {

FieldReport bind_report(const ReportEntry& entry, const Mesh& mesh, const Observables& observables, int quadrature) {
  if (entry.kind < ReportKind::heat_flow)
    return bind_field_report(entry, find_field(observables.fields, entry.field), mesh, quadrature);
  if (entry.kind == ReportKind::energy && observables.energy_density)
    return bind_field_report(entry, *observables.energy_density, mesh, quadrature);
  if (entry.kind != ReportKind::energy && observables.bind_support_report)
    return observables.bind_support_report(entry);
  throw input_error(entry.place, fmt::format("this analysis cannot give report {}", in_quotes(entry.name)),
                    "Remove it, or report on a field with probe, max, min, mean or integral.");
}

}  // namespace

std::vector<FieldReport> bind_reports(const Case& input, const Mesh& mesh, const Observables& observables) {
  std::vector<FieldReport> reports;
  reports.reserve(input.reports.size());
  for (const ReportEntry& entry : input.reports)
    reports.push_back(bind_report(entry, mesh, observables, input.quadrature.value));
  return reports;
}

}  // namespace lobatto
