#include "io/summary.h"

#include <nlohmann/json.hpp>

#include "base/environment.h"

namespace lobatto {
namespace {

using Json = nlohmann::ordered_json;

void add_reports(Json& document, const std::vector<ReportValue>& reports) {
  Json values = Json::object(), places = Json::object();
  for (const ReportValue& report : reports) {
    values[report.name] = report.is_list ? Json(report.values) : Json(report.values.front());
    if (!report.at.empty()) places[report.name] = report.at;
  }
  document["report"] = values;
  document["report_at"] = places;
}

}  // namespace

std::string summary_json(const Summary& summary) {
  const auto& solver = summary.solver;
  const auto& seconds = summary.seconds;
  Json document = {
      {"format", 1},
      {"version", version()},
      {"status", summary.converged     ? "converged"
                 : summary.interrupted ? "interrupted"
                                       : "diverged"},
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
        {"reason", solver.reason},
        {"newton_iterations", solver.newton_iterations},
        {"steps", solver.steps}}}};
  if (solver.steps > 0 || solver.rejected_steps > 0) document["solver"]["rejected_steps"] = solver.rejected_steps;
  if (!solver.newton_residuals.empty()) document["solver"]["newton_residuals"] = solver.newton_residuals;
  if (!summary.errors.empty()) document["errors"] = summary.errors;
  add_reports(document, summary.reports);
  document["eigenvalues"] = summary.eigenvalues;
  document["frequencies"] = summary.frequencies;
  if (summary.fit) document["fit"] = {{"points", summary.fit->points}, {"rms", summary.fit->rms}};
  document["seconds"] = {{"mesh", seconds.mesh},   {"compile", seconds.compile}, {"setup", seconds.setup},
                         {"solve", seconds.solve}, {"output", seconds.output},   {"total", seconds.total}};
  document["memory"] = {{"host_bytes", summary.memory.host_bytes}, {"device_bytes", summary.memory.device_bytes}};
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace lobatto
