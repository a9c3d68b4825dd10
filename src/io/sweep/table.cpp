#include "io/sweep/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "io/csv.h"
#include "io/history.h"

namespace lobatto {
namespace {

using SweepJson = nlohmann::ordered_json;

/// A number stays bare, since its sign starts no formula.
std::string cell_of_value(const std::string& json) {
  const SweepJson value = SweepJson::parse(json);
  return value.is_number() ? json : csv_cell(value.is_string() ? value.get<std::string>() : json);
}

/// Those of all points, in the order in which they first appear.
std::vector<std::string> columns_of(const SweepTable& table) {
  std::vector<std::string> columns;
  std::set<std::string> known;
  for (const PointResult& result : table.results)
    for (const auto& [name, number] : result.cells)
      if (known.insert(name).second) columns.push_back(name);
  return columns;
}

SweepJson entry_of_point(const SweepTable& table, std::size_t point, const SweepJson& summary) {
  const PointResult& result = table.results[point];
  SweepJson entry{{"set", SweepJson::object()}, {"status", name_of(result.status)}, {"report", SweepJson::object()}};
  for (std::size_t key = 0; key < table.keys.size(); ++key)
    entry["set"][table.keys[key]] = SweepJson::parse(table.values[point][key]);
  for (const char* key : {"report", "report_error", "report_at", "report_time", "errors", "eigenvalues",
                          "eigenvalue_errors", "frequencies", "effective_masses", "degree", "dofs"})
    if (summary.contains(key) && !summary[key].empty()) entry[key] = summary[key];
  if (!result.error.empty()) entry["error"] = result.error;
  entry["folder"] = folder_of_point(point);
  return entry;
}

/// The whole sweep ran where its last point did, and has the sums of the points' times and iterations.
void add_point_to_whole(const SweepJson& point, SweepJson& whole) {
  for (const char* key : {"ranks", "backend", "devices", "mesh", "degree", "dofs"}) whole[key] = point.at(key);
  for (const SweepJson& fallback : point.at("fallbacks"))
    if (std::count(whole["fallbacks"].begin(), whole["fallbacks"].end(), fallback) == 0)
      whole["fallbacks"].push_back(fallback);
  for (const auto& phase : whole["seconds"].items())
    phase.value() = phase.value().get<double>() + point.at("seconds").value(phase.key(), 0.0);
  for (const auto& count : whole["solver"].items())
    count.value() = count.value().get<std::int64_t>() + point.at("solver").at(count.key()).get<std::int64_t>();
  for (const auto& peak : whole["memory"].items())
    peak.value() = std::max(peak.value(), point.at("memory").at(peak.key()));
}

}  // namespace

void add_cells(const Summary& summary, const std::string& stage, PointResult& result) {
  const auto add = [&](std::string name, const auto& number) {
    const auto is_taken = [&] {
      return std::ranges::any_of(result.cells, [&](auto& cell) { return cell.first == name; });
    };
    while (is_taken()) name += '_';
    result.cells.emplace_back(std::move(name), fmt::format("{}", number));
  };
  std::vector<std::pair<std::string, std::string>> estimates;  // they come last, so that they take no report's name
  const auto add_estimate = [&](const std::string& name, const ErrorEstimate& error, std::size_t entry) {
    if (error.singularity || error.exists())
      estimates.emplace_back(name + "_error", error.singularity ? "singular" : fmt::format("{}", error.total()[entry]));
  };
  const auto add_report = [&](const ReportValue& report, const std::string& suffix) {
    for (std::size_t entry = 0; entry < report.values.size(); ++entry) {
      add(column_name(report, entry) + suffix, report.values[entry]);
      add_estimate(column_name(report, entry) + suffix, report.error, entry);
    }
  };
  for (const ReportValue& report : summary.reports) add_report(report, "");
  for (std::size_t mode = 0; mode < summary.mode_reports.size(); ++mode)
    for (const ReportValue& report : summary.mode_reports[mode]) add_report(report, fmt::format("_{}", mode + 1));

  const std::string prefix = stage.empty() ? "" : stage + '_';
  for (const auto& [name, numbers] :
       {std::pair{"eigenvalue", &summary.eigenvalues}, {"frequency", &summary.frequencies}})
    for (std::size_t mode = 0; mode < numbers->size(); ++mode)
      add(fmt::format("{}{}_{}", prefix, name, mode + 1), (*numbers)[mode]);
  for (const auto& [norm, error] : summary.errors) add(fmt::format("{}error_{}", prefix, norm), error);
  for (std::size_t mode = 0; mode < summary.eigenvalue_errors.size(); ++mode)
    add_estimate(fmt::format("{}eigenvalue_{}", prefix, mode + 1), summary.eigenvalue_errors[mode], 0);
  for (const auto& [name, text] : estimates) add(name, text);
}

std::string sweep_csv(const SweepTable& table) {
  const std::vector<std::string> columns = columns_of(table);
  std::string text;
  for (const std::string& key : table.keys) text += csv_cell(key) + ',';
  text += "status";
  std::set<std::string> taken(table.keys.begin(), table.keys.end());
  taken.insert("status");
  for (std::string name : columns) {
    while (!taken.insert(name).second) name += '_';
    text += ',' + csv_cell(name);
  }
  text += '\n';

  for (std::size_t point = 0; point < table.results.size(); ++point) {
    const PointResult& result = table.results[point];
    for (const std::string& value : table.values[point]) text += cell_of_value(value) + ',';
    text += name_of(result.status);
    std::map<std::string, std::string> cells(result.cells.begin(), result.cells.end());
    for (const std::string& name : columns) text += ',' + cells[name];
    text += '\n';
  }
  return text;
}

std::string sweep_summary_json(const SweepTable& table, RunStatus status, double total_seconds) {
  Summary blank;
  blank.status = status;
  SweepJson whole = SweepJson::parse(summary_json(blank));
  for (const char* key : {"relative_residual", "reason"}) whole["solver"].erase(key);
  SweepJson entries = SweepJson::array();
  for (std::size_t point = 0; point < table.results.size(); ++point) {
    const std::string& text = table.results[point].summary;
    const SweepJson summary = text.empty() ? SweepJson::object() : SweepJson::parse(text);
    if (!summary.empty()) add_point_to_whole(summary, whole);
    entries.push_back(entry_of_point(table, point, summary));
  }
  whole["seconds"]["total"] = total_seconds;
  whole["sweep"] = std::move(entries);
  return whole.dump(2, ' ', false, SweepJson::error_handler_t::replace) + '\n';
}

}  // namespace lobatto
