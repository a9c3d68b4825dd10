#pragma once

#include <span>
#include <string>

#include "io/summary.h"

namespace lobatto {

struct StageSummary {
  std::string name;
  std::string json;  ///< as in the stage's own summary.json
};

/// The summary.json of a case with stages: that of `whole`, but with the reports of all stages, and with their list.
std::string staged_summary_json(const Summary& whole, std::span<const StageSummary> stages);

/// Reads from a summary.json what later stages, the whole run's summary and a sweep's table need: the degree, the
/// reports, the eigenvalues, the errors, the fallbacks and the solve time.
void take_answers(const std::string& json, Summary& summary);

}  // namespace lobatto
