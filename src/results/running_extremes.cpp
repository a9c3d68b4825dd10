#include "results/running_extremes.h"

#include <algorithm>
#include <cmath>

#include "model/case/spectral.h"

namespace lobatto {

bool is_over_time(const ReportEntry& entry) { return entry.keys.find("over") != nullptr; }

void check_running_extremes(const Case& input) {
  for (const ReportEntry& entry : input.reports) {
    if (is_over_time(entry) && finds_modes(input.analysis))
      throw input_error(entry.keys["over"].place, "modes do not follow each other in time, so they have no history",
                        "Remove `over`; the report then has a value for each mode.");
    if (is_over_time(entry) && input.analysis == Analysis::harmonic)
      throw input_error(entry.keys["over"].place, "a harmonic response has no history in time",
                        "Remove `over`; the report then has its peak over the cycle, for each frequency.");
  }
}

void follow_extremes(const Case& input, double time, std::span<ReportValue> reports,
                     std::vector<RunningExtreme>& extremes) {
  std::size_t next = 0;
  for (std::size_t index = 0; index < reports.size(); ++index) {
    if (!is_over_time(input.reports[index])) continue;
    ReportValue& report = reports[index];
    RunningExtreme now{report.values.front(), time};
    std::ranges::copy(report.at, now.at.begin());
    if (next == extremes.size()) extremes.push_back(now);

    RunningExtreme& extreme = extremes[next++];
    const double sign = input.reports[index].kind == ReportKind::max ? 1 : -1;
    if (sign * now.value > sign * extreme.value || std::isnan(now.value)) extreme = now;
    report.values = {extreme.value};
    report.at.assign(extreme.at.begin(), extreme.at.begin() + (std::isnan(extreme.value) ? 0 : std::ssize(report.at)));
  }
}

}  // namespace lobatto
