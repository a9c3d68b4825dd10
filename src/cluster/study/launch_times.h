// When a run of a study was launched and when it exited, as whoever started it saw it. The file lies beside the run's
// folder. Its first line is "format 1", and each start adds a line with the two times, in seconds since 1970.
// scripts/slurm/study-point.sh writes it too.
#pragma once

#include <filesystem>
#include <optional>

namespace lobatto {

/// Unless the run goes on from a checkpoint, its earlier starts are forgotten.
void record_launch(const std::filesystem::path& run, bool restarts);

void record_exit(const std::filesystem::path& run);

/// The sum over the run's starts. Nothing if any of them was not timed to its end.
std::optional<double> launch_to_exit_seconds(const std::filesystem::path& run);

}  // namespace lobatto
