#pragma once

#include <filesystem>
#include <string>

#include "base/stopwatch.h"
#include "run/read_case.h"

namespace lobatto {

/// Solves a case on the backend of that name, prints its reports and fills the output folder. If the solve diverges, it
/// writes the summary and then throws an Error that says what to try. `restart` and `overwrite` are the flags of
/// `lobatto run`. Without either, a folder with an unfinished run's checkpoint is refused. Collective, and throws on
/// every rank.
void run_case(const Case& input, const std::string& backend_name, const std::filesystem::path& output,
              const Communicator& communicator, const Stopwatch& since_launch, bool restart = false,
              bool overwrite = false);

}  // namespace lobatto
