#pragma once

#include <string>
#include <vector>

#include "backends/backend.h"

namespace lobatto {

/// Where one rank runs.
struct Placement {
  int rank = 0;
  std::string host;
  std::vector<int> cores;                           ///< that it may run on
  int threads = 1;                                  ///< its share of those
  std::string gpu, gpu_address;                     ///< the one that it uses; empty on the CPU
  std::vector<std::string> visible_gpus;            ///< their addresses
  int node_gpus = 0;                                ///< the job's on its node, whether or not it can see them
  double host_bandwidth = 0, device_bandwidth = 0;  ///< bytes a second, with all ranks at work
  std::string cache_folder;
  bool cache_is_writable = false;
};

/// Every rank's, on rank 0. It measures the bandwidths, which takes under a second. Collective.
std::vector<Placement> survey_ranks(Backend& backend);

/// Such as "0-3,8".
std::string number_ranges(const std::vector<int>& ascending);

}  // namespace lobatto
