#pragma once

#include <filesystem>
#include <string>

#include "base/stopwatch.h"
#include "run/case_run.h"
#include "run/read_case.h"

namespace lobatto {

/// Solves the stages of a case on the backend of that name, prints their reports and fills the output folder. A run
/// that diverges or is stopped still has a summary, so that is no exception. Collective, and throws on every rank.
RunOutcome run_stages(const StagedCase& input, const std::string& backend_name, const std::filesystem::path& output,
                      const Communicator& communicator, const Stopwatch& since_launch, RunFlags flags = {});

/// The same for one case, but it throws the outcome's failure. `restart` and `overwrite` are as in RunFlags.
void run_case(const Case& input, const std::string& backend_name, const std::filesystem::path& output,
              const Communicator& communicator, const Stopwatch& since_launch, bool restart = false,
              bool overwrite = false);

}  // namespace lobatto
