#pragma once

#include <filesystem>
#include <string>

#include "base/stopwatch.h"
#include "run/read_case.h"

namespace lobatto {

/// Solves a case on the backend of that name, prints its reports and fills the output folder. If the solve diverges,
/// the summary is written and then an Error says what to try. The flags are `lobatto run`'s: without one, a folder
/// with an unfinished run's checkpoint is refused. Collective; so are its errors.
void run_case(const Case& input, const std::string& backend_name, const std::filesystem::path& output,
              const Communicator& communicator, const Stopwatch& since_launch, bool restart = false,
              bool overwrite = false);

}  // namespace lobatto
