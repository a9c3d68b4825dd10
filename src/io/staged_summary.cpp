#include "io/staged_summary.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

namespace lobatto {
namespace {

void append_numbers(const nlohmann::ordered_json& value, std::vector<double>& numbers) {
  if (!value.is_array()) return numbers.push_back(value.is_number() ? value.get<double>() : std::nan(""));
  for (const auto& entry : value) append_numbers(entry, numbers);
}

}  // namespace

std::string staged_summary_json(const Summary& whole, std::span<const StageSummary> stages) {
  using nlohmann::ordered_json;
  ordered_json document = ordered_json::parse(summary_json(whole));
  document["report"] = document["report_at"] = ordered_json::object();
  for (const auto& [name, json] : stages) {
    ordered_json stage = {{"name", name}};
    stage.update(ordered_json::parse(json));
    for (const char* key : {"report", "report_at"}) document[key].update(stage[key]);
    if (stage.contains("report_time"))
      for (const auto& item : stage["report_time"].items()) document["report_time"][item.key()] = item.value();
    if (!stage["report"].empty() && !stage.contains("report_per")) document.erase("report_per");
    document["stages"].push_back(std::move(stage));
  }
  return document.dump(2) + '\n';
}

void take_answers(const std::string& json, Summary& summary) {
  const auto document = nlohmann::ordered_json::parse(json);
  document.at("fallbacks").get_to(summary.fallbacks);
  summary.seconds.solve = document.at("seconds").at("solve");
  if (document.contains("report_per")) return;
  for (const auto& item : document.at("report").items()) {
    const auto& value = item.value();
    ReportValue& report = summary.reports.emplace_back();
    report.name = item.key();
    report.is_list = value.is_array();
    if (report.is_list && !value.empty() && value.front().is_array())
      report.columns = static_cast<int>(value.front().size());
    append_numbers(value, report.values);
    if (document.at("report_at").contains(report.name)) append_numbers(document["report_at"][report.name], report.at);
  }
}

}  // namespace lobatto
