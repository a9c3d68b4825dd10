#include "cluster/study/launch_times.h"

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <sstream>
#include <string>

#include "base/file_contents.h"
#include "io/output_file.h"

namespace lobatto {
namespace {

constexpr const char* launches_header = "format 1";

std::filesystem::path launches_file(const std::filesystem::path& run) { return run.string() + ".launches"; }

double seconds_since_1970() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace

void record_launch(const std::filesystem::path& run, bool restarts) {
  // A checkpoint whose own start was not timed leaves the file without its header, and so without a sum.
  const std::string earlier = restarts ? contents_of(launches_file(run)) : launches_header;
  replace_file(launches_file(run), fmt::format("{}\n{:.6f}", earlier, seconds_since_1970()));
}

void record_exit(const std::filesystem::path& run) {
  const double now = seconds_since_1970();
  replace_file(launches_file(run), fmt::format("{} {:.6f}", contents_of(launches_file(run)), now));
}

std::optional<double> launch_to_exit_seconds(const std::filesystem::path& run) {
  std::istringstream lines(contents_of(launches_file(run)));
  std::string line;
  if (!std::getline(lines, line) || line != launches_header) return std::nullopt;
  double sum = 0;
  while (std::getline(lines, line)) {
    double launched = 0, exited = 0;
    if (!(std::istringstream(line) >> launched >> exited) || exited < launched) return std::nullopt;
    sum += exited - launched;
  }
  return sum > 0 && std::isfinite(sum) ? std::optional(sum) : std::nullopt;
}

}  // namespace lobatto
