#include "cluster/doctor/placement.h"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "backends/array.h"
#include "backends/cpu/host_device.h"
#include "backends/gpu/gpu_device.h"
#include "backends/jit/disk_cache.h"
#include "base/exchange.h"
#include "base/file_contents.h"
#include "base/stopwatch.h"
#include "base/threads.h"
#include "kernels/loops/vector.h"

namespace lobatto {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Placement, rank, host, cores, threads, gpu, gpu_address, visible_gpus, node_gpus,
                                   host_bandwidth, device_bandwidth, cache_folder, cache_is_writable)

namespace {

std::string host_name() {
  std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
  int length = 0;
  MPI_Get_processor_name(name.data(), &length);
  return name.data();
}

std::vector<int> allowed_cores() {
  cpu_set_t set;
  std::vector<int> cores;
  if (sched_getaffinity(0, sizeof set, &set) != 0) return cores;
  for (int core = 0; core < CPU_SETSIZE; ++core)
    if (CPU_ISSET(core, &set)) cores.push_back(core);
  return cores;
}

/// The drivers show only what CUDA_VISIBLE_DEVICES and its like leave, so this asks Slurm, or else the system.
int gpus_on_node() {
  if (const char* count = std::getenv("SLURM_GPUS_ON_NODE")) return static_cast<int>(std::strtol(count, nullptr, 10));
  if (std::getenv("SLURM_JOB_ID")) return 0;
  int count = 0;
  for (int number = 0; number < 64; ++number) {
    const std::string amd = contents_of(fmt::format("/sys/class/kfd/kfd/topology/nodes/{}/gpu_id", number));
    count += access(fmt::format("/dev/nvidia{}", number).c_str(), R_OK) == 0 ? 1 : 0;
    count += amd.empty() || amd.front() == '0' ? 0 : 1;
  }
  return count;
}

bool can_store(const DiskCache& cache, int rank) {
  const std::string key = fmt::format("doctor-{}-{}", getpid(), rank);
  const bool works = cache.store(key, key) && cache.find(key) == key;
  if (std::error_code ignored; !cache.folder().empty()) std::filesystem::remove(cache.folder() / key, ignored);
  return works;
}

/// y = a x + b y, which reads two vectors and writes one; the median of five passes. Collective.
double bandwidth_of(Device& device, Index size, const Communicator& communicator) {
  Array<double> x, y;
  communicator.together([&] {
    x = Array<double>::zeros(device, size);
    y = Array<double>::zeros(device, size);
  });
  std::array<double, 5> seconds{};
  for (double& pass : seconds) {
    device.synchronize();
    communicator.barrier();
    const Stopwatch clock;
    device.for_each(size, kernels::Combine<double>{{}, 2, x.data(), 0.5, y.data()});
    device.synchronize();
    pass = clock.seconds();
  }
  std::sort(seconds.begin(), seconds.end());
  return 3 * static_cast<double>(x.bytes()) / seconds[seconds.size() / 2];
}

}  // namespace

std::vector<Placement> survey_ranks(Backend& backend) {
  const Communicator& communicator = backend.communicator();
  Placement here;
  here.rank = communicator.rank();
  here.host = host_name();
  here.cores = allowed_cores();
  here.threads = thread_count();
  here.node_gpus = gpus_on_node();
  const DiskCache cache;
  here.cache_folder = cache.folder();
  here.cache_is_writable = can_store(cache, here.rank);

  // Two vectors of 256 MB a node, or of 32 MB a rank, are more than any cache holds.
  const Index node_entries = Index{1} << 25;
  here.host_bandwidth =
      bandwidth_of(*make_host_device(), node_entries / std::min(communicator.size(), 8), communicator);
  if (const auto* gpu = dynamic_cast<GpuDevice*>(&backend.device())) {
    here.gpu = gpu->info().name;
    here.gpu_address = gpu->info().address;
    for (const GpuInfo& visible : visible_gpus(gpu->info().vendor)) here.visible_gpus.push_back(visible.address);
    // A million entries for each multiprocessor make a pass long against its launch.
    const Index entries = std::min(node_entries, Index{gpu->info().multiprocessors} << 20);
    backend.prepare();
    here.device_bandwidth = bandwidth_of(backend.device(), entries, communicator);
  }

  std::vector<Placement> all;
  for (const auto& entry : exchange_mail(communicator, Mail<std::uint8_t>{{0, nlohmann::json::to_cbor(here)}}))
    all.push_back(nlohmann::json::from_cbor(entry.second).get<Placement>());
  return all;
}

std::string number_ranges(const std::vector<int>& ascending) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < ascending.size(); first = ++last) {
    while (last + 1 < ascending.size() && ascending[last + 1] == ascending[last] + 1) ++last;
    text.append(first > 0 ? "," : "").append(std::to_string(ascending[first]));
    if (last > first) text += '-' + std::to_string(ascending[last]);
  }
  return text;
}

}  // namespace lobatto
