#pragma once

#include <filesystem>
#include <string>

#include "run/case_run.h"
#include "run/sweep/case_sweep.h"

namespace lobatto {

/// Checks the points against their meshes, and solves each into a folder of its own within `output`. The outcome has a
/// failure if any point has no answer, or if a signal has stopped the sweep; its `summary` is blank, and only rank 0
/// has the summary's text. Collective, and throws on every rank.
RunOutcome run_sweep(const CaseSweep& sweep, const std::string& backend_name, const std::filesystem::path& output,
                     const Communicator& communicator, const Stopwatch& since_launch, RunFlags flags = {});

}  // namespace lobatto
