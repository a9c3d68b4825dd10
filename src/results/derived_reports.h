// Reports of the kind `value`: formulas in the parameters and in earlier reports.
#pragma once

#include <span>
#include <vector>

#include "io/report_value.h"
#include "model/case/case.h"

namespace lobatto {

/// Checks that each formula parses, and names only parameters, the time, and numbers of the reports before it. `own`
/// has a value of the right shape for each of the case's reports, and `earlier` those of earlier stages.
void check_derived_reports(const Case& input, std::span<const ReportValue> earlier, std::span<const ReportValue> own);

/// Fills in the derived reports among `own`, in order. A result need not be finite.
void derive_reports(const Case& input, std::span<const ReportValue> earlier, double time, std::span<ReportValue> own);

/// Gives notice of each derived report that is not finite.
void mention_undefined_reports(const Case& input, std::span<const ReportValue> own);

}  // namespace lobatto
