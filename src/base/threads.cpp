#include "base/threads.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <optional>
#include <vector>

namespace lobatto {
namespace {

constexpr auto parallelism = tbb::global_control::max_allowed_parallelism;

/// 0 if the environment names no number.
int threads_asked_for() {
  for (const char* name : {"LOBATTO_THREADS", "OMP_NUM_THREADS"})
    if (const char* value = std::getenv(name); value != nullptr && std::atoi(value) > 0) return std::atoi(value);
  return 0;
}

double share_of_cores(const Communicator& communicator) {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  sched_getaffinity(0, sizeof mask, &mask);
  std::vector<int> users(CPU_SETSIZE);
  for (int core = 0; core < CPU_SETSIZE; ++core) users[core] = CPU_ISSET(core, &mask) ? 1 : 0;
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(communicator.handle(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  Communicator(node).reduce(std::span(users), MPI_SUM);
  MPI_Comm_free(&node);
  double share = 0;
  for (int core = 0; core < CPU_SETSIZE; ++core) share += CPU_ISSET(core, &mask) ? 1.0 / users[core] : 0;
  return share;
}

}  // namespace

int thread_count() { return static_cast<int>(tbb::global_control::active_value(parallelism)); }

void share_cores(const Communicator& communicator) {
  static std::optional<tbb::global_control> limit;
  const int share = std::max(1, static_cast<int>(share_of_cores(communicator) + 1e-6));
  const int asked = threads_asked_for();
  limit.emplace(parallelism, asked > 0 ? asked : share);
}

void for_each_range(std::int64_t count, std::int64_t grain,
                    const std::function<void(std::int64_t, std::int64_t)>& work) {
  const auto run = [&](std::int64_t range) { work(range * grain, std::min(count, (range + 1) * grain)); };
  const std::int64_t ranges = range_count(count, grain);
  if (ranges <= 1 || thread_count() == 1) {
    for (std::int64_t range = 0; range < ranges; ++range) run(range);
    return;
  }
  std::mutex mutex;
  std::atomic<std::int64_t> first_failed = ranges;
  std::exception_ptr failure;
  tbb::parallel_for(std::int64_t{0}, ranges, [&](std::int64_t range) {
    if (range > first_failed) return;
    try {
      run(range);
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (range > first_failed) return;
      first_failed = range;
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace lobatto
