#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/wording.h"
#include "cluster/doctor/checkup.h"

namespace lobatto {
namespace {

/// The placements of one host's ranks.
using HostRanks = std::vector<Placement>;

std::optional<Finding> gpu_finding(const HostRanks& ranks) {
  if (ranks.front().gpu.empty()) return std::nullopt;
  std::map<std::string, std::vector<int>> users;
  std::set<std::string> visible;
  int gpus = 0;
  for (const Placement& place : ranks) {
    users[place.gpu_address].push_back(place.rank);
    visible.insert(place.visible_gpus.begin(), place.visible_gpus.end());
    gpus = std::max({gpus, place.node_gpus, static_cast<int>(visible.size())});
  }
  const int idle = gpus - static_cast<int>(users.size());
  const std::string standing = fmt::format("{} stand{} idle", counted(idle, "GPU"), idle == 1 ? "s" : "");
  const auto shared = std::find_if(users.begin(), users.end(), [](const auto& gpu) { return gpu.second.size() > 1; });
  const std::string one_each = fmt::format("Run one rank for each GPU: {} on this node.", gpus);
  if (shared == users.end()) return idle > 0 ? std::optional(Finding{"idle_gpu", standing, one_each}) : std::nullopt;
  const std::string sharing = fmt::format("ranks {} share the GPU at {}", number_ranges(shared->second), shared->first);
  if (idle <= 0) return Finding{"shared_gpu", sharing, one_each};
  return Finding{"shared_gpu_while_idle", sharing + " while " + standing,
                 "Let each rank see all the node's GPUs, or only its own: unset CUDA_VISIBLE_DEVICES or "
                 "ROCR_VISIBLE_DEVICES, or use srun --gpu-bind=none or scripts/slurm/bind-gpu."};
}

/// Ranks are crowded if more of them are confined to some cores than there are cores.
std::optional<Finding> core_finding(const HostRanks& ranks) {
  for (const Placement& place : ranks) {
    std::vector<int> confined;
    for (const Placement& other : ranks)
      if (std::includes(place.cores.begin(), place.cores.end(), other.cores.begin(), other.cores.end()))
        confined.push_back(other.rank);
    if (place.cores.empty() || confined.size() <= place.cores.size()) continue;
    return Finding{"shared_cores",
                   fmt::format("ranks {} share {} ({})", number_ranges(confined),
                               counted(std::ssize(place.cores), "core"), number_ranges(place.cores)),
                   "Run no more ranks than there are cores, and give each its own: srun --cpu-bind=cores, or mpirun "
                   "--bind-to core."};
  }
  return std::nullopt;
}

std::optional<Finding> cache_finding(const HostRanks& ranks) {
  for (const Placement& place : ranks)
    if (!place.cache_is_writable)
      return Finding{
          "kernel_cache",
          fmt::format("the kernel cache {}, so every run compiles again",
                      place.cache_folder.empty() ? "has no folder" : "'" + place.cache_folder + "' cannot be written"),
          "Set LOBATTO_CACHE_DIR to a folder that the compute nodes can write to, such as one on scratch."};
  return std::nullopt;
}

/// Every rank waits for the slowest.
std::optional<Finding> bandwidth_finding(std::vector<Placement> ranks) {
  const auto rate = [](const Placement& place) {
    return place.gpu.empty() ? place.host_bandwidth : place.device_bandwidth;
  };
  std::sort(ranks.begin(), ranks.end(), [&](const auto& a, const auto& b) { return rate(a) < rate(b); });
  const double usual = rate(ranks[ranks.size() / 2]);
  if (rate(ranks.front()) >= usual / 2) return std::nullopt;
  return Finding{"bandwidth",
                 fmt::format("on {}, rank {} has {:.3g} GB/s of memory bandwidth, where most have {:.3g}",
                             ranks.front().host, ranks.front().rank, rate(ranks.front()) / 1e9, usual / 1e9),
                 "Spread the ranks evenly over the nodes and their sockets, and ask for the nodes with --exclusive."};
}

}  // namespace

std::vector<Finding> placement_findings(const std::vector<Placement>& ranks) {
  std::map<std::string, HostRanks> hosts;
  for (const Placement& place : ranks) hosts[place.host].push_back(place);

  // A fault is usually the same on every host, so the first speaks for the rest.
  std::map<std::string, std::vector<Finding>> by_check;
  for (const auto& host : hosts)
    for (const auto check : {gpu_finding, core_finding, cache_finding})
      if (std::optional<Finding> finding = check(host.second)) {
        finding->problem = fmt::format("on {}, {}", host.first, finding->problem);
        by_check[finding->check].push_back(*finding);
      }
  std::vector<Finding> findings;
  for (const auto& entry : by_check) {
    Finding& finding = findings.emplace_back(entry.second.front());
    if (entry.second.size() > 1)
      finding.problem += "; likewise on " + counted(std::ssize(entry.second) - 1, "other host");
  }
  if (const std::optional<Finding> finding = bandwidth_finding(ranks)) findings.push_back(*finding);
  return findings;
}

}  // namespace lobatto
