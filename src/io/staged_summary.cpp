#include "io/staged_summary.h"

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

namespace lobatto {
namespace {

void append_numbers(const nlohmann::ordered_json& value, std::vector<double>& numbers) {
  if (!value.is_array()) return numbers.push_back(value.is_number() ? value.get<double>() : std::nan(""));
  for (const auto& entry : value) append_numbers(entry, numbers);
}

/// A summary from before the estimates has none.
ErrorEstimate stored_error(const nlohmann::ordered_json& document, const nlohmann::ordered_json::json_pointer& where) {
  ErrorEstimate error;
  if (!document.contains(where) || document[where].is_null()) return error;
  if (document[where].is_string())
    error.singularity.emplace();
  else
    append_numbers(document[where], error[ErrorSource::space]);
  return error;
}

ReportValue stored_report(const std::string& name, const nlohmann::ordered_json& value) {
  ReportValue report;
  report.name = name;
  report.is_list = value.is_array();
  if (report.is_list && !value.empty() && value.front().is_array())
    report.columns = static_cast<int>(value.front().size());
  append_numbers(value, report.values);
  return report;
}

}  // namespace

std::string staged_summary_json(const Summary& whole, std::span<const StageSummary> stages) {
  using nlohmann::ordered_json;
  ordered_json document = ordered_json::parse(summary_json(whole));
  constexpr std::array by_report{"report", "report_error", "report_at", "report_error_sources"};
  for (const char* key : by_report) document[key] = ordered_json::object();
  for (const auto& [name, json] : stages) {
    ordered_json stage = {{"name", name}};
    stage.update(ordered_json::parse(json));
    for (const char* key : by_report)
      if (stage.contains(key)) document[key].update(stage[key]);
    if (stage.contains("report_time"))
      for (const auto& item : stage["report_time"].items()) document["report_time"][item.key()] = item.value();
    if (!stage["report"].empty() && !stage.contains("report_per")) document.erase("report_per");
    document["stages"].push_back(std::move(stage));
  }
  return document.dump(2) + '\n';
}

void take_answers(const std::string& json, Summary& summary) {
  const auto document = nlohmann::ordered_json::parse(json);
  const nlohmann::ordered_json::json_pointer top;
  summary.degree = document.at("degree");
  document.at("fallbacks").get_to(summary.fallbacks);
  summary.seconds.solve = document.at("seconds").at("solve");
  append_numbers(document.at("eigenvalues"), summary.eigenvalues);
  for (std::size_t mode = 0; mode < summary.eigenvalues.size(); ++mode)
    summary.eigenvalue_errors.push_back(stored_error(document, top / "eigenvalue_errors" / mode));
  append_numbers(document.at("frequencies"), summary.frequencies);
  if (document.contains("effective_masses")) document["effective_masses"].get_to(summary.effective_masses);
  summary.is_per_frequency = document.value("report_per", "") == "frequency";
  for (const auto& item : document.at("report").items()) {
    if (!document.contains("report_per")) {
      ReportValue& report = summary.reports.emplace_back(stored_report(item.key(), item.value()));
      report.error = stored_error(document, top / "report_error" / item.key());
      if (document.at("report_at").contains(report.name)) append_numbers(document["report_at"][report.name], report.at);
      continue;
    }
    summary.mode_reports.resize(item.value().size());
    for (std::size_t mode = 0; mode < item.value().size(); ++mode)
      summary.mode_reports[mode].emplace_back(stored_report(item.key(), item.value()[mode])).error =
          stored_error(document, top / "report_error" / item.key() / mode);
  }
  if (!document.contains("errors")) return;
  for (const auto& norm : document["errors"].items())
    summary.errors[norm.key()] = stored_report(norm.key(), norm.value()).values.front();
}

}  // namespace lobatto
