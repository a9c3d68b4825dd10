// Reports with `over: time`, whose value at a step is the extreme of all the steps up to it.
#pragma once

#include <span>
#include <vector>

#include "io/report_value.h"
#include "model/case/case.h"

namespace lobatto {

/// The extreme of one such report so far. Checkpoints store its bytes.
struct RunningExtreme {
  double value = 0;
  double time = 0;  ///< of the first step that had it
  Point at{};
};

bool is_over_time(const ReportEntry& entry);

/// Throws an Error for such a report in a modal analysis.
void check_running_extremes(const Case& input);

/// Takes a step's reports into `extremes`, which is empty before the first step, and gives those with `over: time` the
/// extreme so far. `extremes` has an entry for each of those.
void follow_extremes(const Case& input, double time, std::span<ReportValue> reports,
                     std::vector<RunningExtreme>& extremes);

}  // namespace lobatto
