#include "io/summary.h"

#include <nlohmann/json.hpp>

#include "base/environment.h"

namespace lobatto {
namespace {

using Json = nlohmann::ordered_json;

const char* status_name(RunStatus status) {
  switch (status) {
    case RunStatus::converged: return "converged";
    case RunStatus::inaccurate: return "inaccurate";
    case RunStatus::interrupted: return "interrupted";
    case RunStatus::unfinished: return "unfinished";
    case RunStatus::diverged: break;
  }
  return "diverged";
}

/// The numbers, in the report's shape.
Json shaped_like(const ReportValue& report, const std::vector<double>& numbers) {
  if (report.columns == 0) return report.is_list ? Json(numbers) : Json(numbers.front());
  Json rows = Json::array();
  for (auto first = numbers.begin(); first != numbers.end(); first += report.columns)
    rows.push_back(std::vector(first, first + report.columns));
  return rows;
}

Json json_of(const ReportValue& report) { return shaped_like(report, report.values); }

Json error_json_of(const ReportValue& report) {
  if (report.error.singularity) return "singular";
  return report.error.exists() ? shaped_like(report, report.error.total()) : Json();
}

Json error_sources_of(const ReportValue& report) {
  Json parts = Json::object();
  for (const ErrorSource source : all_error_sources)
    if (!report.error[source].empty()) parts[name_of(source)] = shaped_like(report, report.error[source]);
  return parts;
}

/// By name. The entries are appended, since a look-up by name passes all the earlier ones.
Json each_report(const std::vector<ReportValue>& reports, Json (*entry_of)(const ReportValue&)) {
  Json::object_t entries;
  for (const ReportValue& report : reports) entries.emplace_back(report.name, entry_of(report));
  return entries;
}

Json eigenvalue_error_list(const std::vector<ErrorEstimate>& errors, std::size_t count) {
  Json list = Json::array();
  for (std::size_t i = 0; i < count; ++i)
    list.push_back(i < errors.size() && errors[i].exists() ? Json(errors[i].total().front()) : Json());
  return list;
}

void add_reports(Json& document, const std::vector<ReportValue>& reports) {
  Json::object_t positions;
  for (const ReportValue& report : reports)
    if (!report.at.empty()) positions.emplace_back(report.name, report.at);
  document["report"] = each_report(reports, json_of);
  document["report_error"] = each_report(reports, error_json_of);
  document["report_at"] = positions;
  document["report_error_sources"] = each_report(reports, error_sources_of);
}

void add_mode_reports(Json& document, const Summary& summary) {
  const std::vector<std::vector<ReportValue>>& modes = summary.mode_reports;
  Json::object_t values, errors, positions;
  for (std::size_t i = 0; i < modes.front().size(); ++i) {
    Json value_list, error_list, position_list;
    bool has_position = false;
    for (const std::vector<ReportValue>& reports : modes) {
      value_list.push_back(json_of(reports[i]));
      error_list.push_back(error_json_of(reports[i]));
      position_list.push_back(reports[i].at);
      has_position = has_position || !reports[i].at.empty();
    }
    values.emplace_back(modes.front()[i].name, value_list);
    errors.emplace_back(modes.front()[i].name, error_list);
    if (has_position) positions.emplace_back(modes.front()[i].name, position_list);
  }
  document["report_per"] = summary.is_per_frequency ? "frequency" : "mode";
  document["report"] = values;
  document["report_error"] = errors;
  document["report_at"] = positions;
}

Json json_of_pass(const AdaptationPass& pass) {
  Json entry{{"degree", pass.degree},
             {"cells", pass.cells},
             {"dofs", pass.dofs},
             {"report", each_report(pass.reports, json_of)},
             {"report_error", each_report(pass.reports, error_json_of)}};
  if (pass.eigenvalues.empty()) return entry;
  entry["eigenvalues"] = pass.eigenvalues;
  entry["eigenvalue_errors"] = eigenvalue_error_list(pass.eigenvalue_errors, pass.eigenvalues.size());
  return entry;
}

}  // namespace

std::string summary_json(const Summary& summary) {
  const auto& solver = summary.solver;
  const auto& seconds = summary.seconds;
  Json document = {
      {"format", 1},
      {"version", version()},
      {"status", status_name(summary.status)},
      {"ranks", summary.ranks},
      {"backend", summary.backend},
      {"devices", summary.devices},
      {"fallbacks", summary.fallbacks},
      {"mesh", {{"dimension", summary.mesh.dimension}, {"cells", summary.mesh.cells}, {"volume", summary.mesh.volume}}},
      {"degree", summary.degree},
      {"dofs", summary.dofs},
      {"parameters", summary.parameters},
      {"solver",
       {{"iterations", solver.iterations},
        {"relative_residual", solver.relative_residual},
        {"reason", name_of(solver.reason)},
        {"newton_iterations", solver.newton_iterations},
        {"steps", solver.steps}}}};
  if (summary.mesh.is_axisymmetric) document["mesh"]["axisymmetric"] = true;
  if (!solver.preconditioner.empty()) document["solver"]["preconditioner"] = solver.preconditioner;
  if (solver.factorised_degree > 0) document["solver"]["factorised_degree"] = solver.factorised_degree;
  if (solver.steps > 0 || solver.rejected_steps > 0) document["solver"]["rejected_steps"] = solver.rejected_steps;
  if (solver.refinement_iterations > 0) document["solver"]["refinement_iterations"] = solver.refinement_iterations;
  if (!solver.newton_residuals.empty()) document["solver"]["newton_residuals"] = solver.newton_residuals;
  if (!summary.errors.empty()) document["errors"] = summary.errors;
  summary.mode_reports.empty() ? add_reports(document, summary.reports) : add_mode_reports(document, summary);
  if (!summary.report_times.empty()) document["report_time"] = summary.report_times;
  document["eigenvalues"] = summary.eigenvalues;
  document["eigenvalue_errors"] = eigenvalue_error_list(summary.eigenvalue_errors, summary.eigenvalues.size());
  document["frequencies"] = summary.frequencies;
  if (!summary.effective_masses.empty()) document["effective_masses"] = summary.effective_masses;
  for (const AdaptationPass& pass : summary.adaptation) document["adaptation"].push_back(json_of_pass(pass));
  if (summary.fit) document["fit"] = {{"points", summary.fit->points}, {"rms", summary.fit->rms}};
  document["seconds"] = {{"mesh", seconds.mesh},   {"compile", seconds.compile}, {"setup", seconds.setup},
                         {"solve", seconds.solve}, {"output", seconds.output},   {"estimate", seconds.estimate},
                         {"total", seconds.total}};
  document["memory"] = {{"host_bytes", summary.memory.host_bytes}, {"device_bytes", summary.memory.device_bytes}};
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace lobatto
