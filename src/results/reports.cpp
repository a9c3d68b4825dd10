#include "results/reports.h"

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "base/text.h"
#include "model/case/spectral.h"
#include "model/fields/turned_field.h"
#include "results/derived_reports.h"
#include "results/field_reports.h"

namespace lobatto {
namespace {

/// The physics' own reports are single numbers, except for these.
void shape_as_physics_does(const ReportEntry& entry, const Mesh& mesh, ReportValue& report) {
  const auto is = [&](const char* kind) { return entry.keys.find(kind) != nullptr; };
  if (is("conductance") || is("capacitance")) report.columns = static_cast<int>(entry.groups.size());
  report.is_list = report.columns > 0 || is("reaction") || (is("moment") && mesh.dimension == 3);
  if (report.is_list) report.values.resize(report.columns > 0 ? report.columns * report.columns : mesh.dimension);
  if (!is("linearize")) return;
  report.is_list = true;
  report.labels = {"membrane", "bending", "membrane_plus_bending"};
  report.values.resize(report.labels.size());
}

ReportValue blank_report(const ReportEntry& entry, const Mesh& mesh, const Observables& observables) {
  ReportValue report{.name = entry.name, .values = {0}, .is_list = false, .at = {}};
  if (entry.kind == ReportKind::of_physics) {
    shape_as_physics_does(entry, mesh, report);
  } else if (!entry.field.value.empty()) {
    const Field& field = find_field(observables.fields, entry.field);
    report.values.resize(field.reported_components);
    report.is_list = field.components > 1;
  }
  return report;
}

/// Returns null for a report of the kind `of_physics`, since the physics binds all of those together.
FieldReport bind_report(const ReportEntry& entry, const Mesh& mesh, const Observables& observables, int quadrature) {
  if (entry.kind == ReportKind::value)
    return [blank = blank_report(entry, mesh, observables)](const NodalValues& /*solution*/) { return blank; };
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

void check_report_formulas(const Case& input, const Mesh& mesh, const Observables& observables,
                           std::vector<ReportValue>& earlier) {
  std::vector<ReportValue> reports;
  reports.reserve(input.reports.size());
  for (const ReportEntry& entry : input.reports) reports.push_back(blank_report(entry, mesh, observables));
  check_derived_reports(input, earlier, reports);
  if (!is_spectral(input.analysis)) earlier.insert(earlier.end(), reports.begin(), reports.end());
}

Reports bind_reports(std::span<const ReportEntry> entries, int quadrature, const Mesh& mesh,
                     const Observables& observables) {
  std::vector<FieldReport> reports;
  std::vector<ReportEntry> of_physics;
  for (const ReportEntry& entry : entries) {
    reports.push_back(bind_report(entry, mesh, observables, quadrature));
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
