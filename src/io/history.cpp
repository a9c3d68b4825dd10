#include "io/history.h"

#include <fmt/core.h>

#include "io/csv.h"

namespace lobatto {

std::string history_header(std::span<const ReportValue> reports) {
  std::string line = "step,time";
  for (const ReportValue& report : reports)
    for (std::size_t i = 0; i < report.values.size(); ++i)
      line += ',' + csv_cell(report.is_list ? report.name + component_suffix(i, report.values.size()) : report.name);
  return line + '\n';
}

std::string history_row(int step, double time, std::span<const ReportValue> reports) {
  std::string line = fmt::format("{},{}", step, time);
  for (const ReportValue& report : reports)
    for (const double value : report.values) line += fmt::format(",{}", value);
  return line + '\n';
}

}  // namespace lobatto
