#include "problem/run_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/log.h"
#include "base/wording.h"

namespace lobatto {
namespace {

void add_item(std::string& list, std::string_view item) { list.append(list.empty() ? "" : ", ").append(item); }

std::string tuple(const std::vector<double>& values, int digits) {
  std::string list;
  for (const double value : values) add_item(list, fmt::format("{:.{}g}", value, digits));
  return '(' + list + ')';
}

/// A coordinate that is only the rounding of the others reads 0.
std::string place_text(std::vector<double> at, int digits) {
  double largest = 0;
  for (const double x : at) largest = std::max(largest, std::abs(x));
  std::replace_if(
      at.begin(), at.end(), [&](double x) { return std::abs(x) < 1e-14 * largest; }, 0.0);
  return tuple(at, digits);
}

std::string value_text(const ReportValue& report) {
  constexpr int digits = 8;
  const std::string value =
      report.is_list ? tuple(report.values, digits) : fmt::format("{:.{}g}", report.values.front(), digits);
  return report.at.empty() ? value : value + " at " + place_text(report.at, digits / 2);
}

std::size_t longest_name(const std::vector<ReportValue>& reports) {
  std::size_t width = 0;
  for (const ReportValue& report : reports) width = std::max(width, report.name.size());
  return width;
}

void log_reports(const std::vector<ReportValue>& reports) {
  if (reports.empty()) return;
  const std::size_t width = longest_name(reports);
  log::info("");
  for (const ReportValue& report : reports)
    log::info(fmt::format("  {:<{}}  {}", report.name, width, value_text(report)));
  log::info("");
}

void log_mode_reports(const std::vector<std::vector<ReportValue>>& modes) {
  if (modes.empty() || modes.front().empty()) return;
  const std::size_t width = longest_name(modes.front());
  log_line("reports", "of each mode's shape, scaled to unit mass; they are not the response to any load");
  log::info("");
  for (std::size_t i = 0; i < modes.front().size(); ++i)
    for (std::size_t mode = 0; mode < modes.size(); ++mode)
      log::info(fmt::format("  {:<{}}  mode {:<{}}  {}", modes[mode][i].name, width, mode + 1,
                            std::to_string(modes.size()).size(), value_text(modes[mode][i])));
  log::info("");
}

}  // namespace

void log_line(std::string_view topic, std::string_view text) { log::info(fmt::format("{:<9}{}", topic, text)); }

std::string describe_memory(double host_bytes, double device_bytes, int ranks) {
  std::string memory = megabytes(host_bytes);
  if (device_bytes > 0) memory += " on the host, " + megabytes(device_bytes) + " on the GPU";
  return memory + (ranks > 1 ? ", for the largest rank" : "");
}

void log_start(const Summary& summary, const Mesh& mesh) {
  static constexpr std::array measures{"length", "area", "volume"};
  std::string cells, devices;
  for (const CellBlock& block : mesh.blocks) {
    const std::string order = block.order > 1 ? fmt::format(" of order {}", block.order) : "";
    const std::int64_t count = mesh.communicator.sum<std::int64_t>(block.count);
    add_item(cells, counted(count, fmt::format("{} cell", name_of(block.shape))) + order);
  }
  log_line("mesh", fmt::format("{}; {} {:.6g}", cells, measures.at(mesh.dimension - 1), summary.mesh.volume));
  for (const std::string& device : summary.devices) add_item(devices, device);
  log_line("backend", fmt::format("{} on {} ({})", summary.backend, counted(summary.ranks, "rank"), devices));
}

void log_unknowns(const Summary& summary) {
  log_line("space", fmt::format("{} at degree {}", counted(summary.dofs, "DoF"), summary.degree));
}

void log_answers(const Summary& summary) {
  log_line("solver", fmt::format("{} to a relative residual of {:.2g}{}",
                                 counted(summary.solver.iterations, "iteration"), summary.solver.relative_residual,
                                 summary.solver.reason == StopReason::round_off ? ", which is round-off" : ""));
  if (summary.solver.refinement_iterations > 0)
    log_line("refined",
             counted(summary.solver.refinement_iterations, "more iteration") + ", for the digits of flows and forces");
  if (!summary.errors.empty())
    log_line("errors", fmt::format("L2 {:.4e}, H1 {:.4e}{}", summary.errors.at("l2"), summary.errors.at("h1"),
                                   summary.mode_reports.empty() ? "" : ", of the last mode"));
  log_reports(summary.reports);
  log_mode_reports(summary.mode_reports);
}

void log_end(const Summary& summary, const std::filesystem::path& folder) {
  const auto& seconds = summary.seconds;
  log_line("time",
           fmt::format("{:.2f} s: mesh {:.2f}, compile {:.2f}, set-up {:.2f}, solve {:.2f}, output {:.2f}",
                       seconds.total, seconds.mesh, seconds.compile, seconds.setup, seconds.solve, seconds.output));
  log_line("memory", describe_memory(summary.memory.host_bytes, summary.memory.device_bytes, summary.ranks));
  std::string hint;
  for (const char* name : {"solution.pvtu", "solution.pvd"})
    if (std::error_code ignored; std::filesystem::exists(folder / name, ignored))
      hint = fmt::format(" (open {} in ParaView)", name);
  log_line("results", (folder / "").string() + hint);
}

}  // namespace lobatto
