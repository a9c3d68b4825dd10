#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "backends/gpu/message_path.h"
#include "cluster/doctor/placement.h"

namespace lobatto {

/// Something that will stop a job or slow it down.
struct Finding {
  std::string check;  ///< a fixed name, for scripts
  std::string problem, remedy;
};

/// What `lobatto doctor` learns. It is whole on rank 0.
struct Checkup {
  std::vector<std::pair<std::string, std::string>> versions;
  std::vector<std::pair<std::string, GpuRuntime>> runtimes;  ///< of cuda and hip, whatever the backend
  std::string backend;
  std::vector<Placement> ranks;
  std::optional<MessagePath> message_path;          ///< on a GPU
  std::optional<double> halo_seconds, sum_seconds;  ///< on several ranks
  std::vector<Finding> findings;

  bool cache_is_writable() const {
    return std::all_of(ranks.begin(), ranks.end(), [](const Placement& place) { return place.cache_is_writable; });
  }
};

/// Opens the backend, compiles and verifies an operator on it, and measures the job. Collective, and throws on every
/// rank.
Checkup examine(const std::string& backend_name, const Communicator& communicator);

/// What is wrong with where the ranks run.
std::vector<Finding> placement_findings(const std::vector<Placement>& ranks);

}  // namespace lobatto
