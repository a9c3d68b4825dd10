#include "io/history.h"

#include <fmt/core.h>

#include <set>

#include "io/csv.h"

namespace lobatto {

std::string column_name(const ReportValue& report, std::size_t entry) {
  if (report.columns > 0)
    return fmt::format("{}_{}_{}", report.name, entry / report.columns + 1, entry % report.columns + 1);
  if (!report.labels.empty()) return report.name + '_' + report.labels[entry];
  return report.name + (report.is_list ? component_suffix(entry, report.values.size()) : "");
}

std::string history_header(std::span<const ReportValue> reports, const std::string& time_name) {
  std::string line = "step," + time_name;
  std::set<std::string> taken{"step", time_name};
  for (const ReportValue& report : reports) {
    for (std::size_t i = 0; i < report.values.size(); ++i) {
      std::string name = column_name(report, i);
      while (!taken.insert(name).second) name += '_';  // readers that go by name would take one column for the other
      line += ',' + csv_cell(name);
    }
  }
  return line + '\n';
}

std::string history_row(int step, double time, std::span<const ReportValue> reports) {
  std::string line = fmt::format("{},{}", step, time);
  for (const ReportValue& report : reports)
    for (const double value : report.values) line += fmt::format(",{}", value);
  return line + '\n';
}

}  // namespace lobatto
