#include "base/threads.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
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

/// How many of so many more threads the system grants. oneTBB would end the process if it were refused one.
int threads_granted(int wanted) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, tbb::global_control::active_value(tbb::global_control::thread_stack_size));
  std::vector<pthread_t> threads;
  threads.reserve(wanted);
  std::mutex gate;
  const auto pass = [](void* mutex) -> void* {
    const std::lock_guard passing(*static_cast<std::mutex*>(mutex));
    return nullptr;
  };
  gate.lock();
  for (pthread_t thread{}; std::ssize(threads) < wanted && pthread_create(&thread, &attributes, pass, &gate) == 0;)
    threads.push_back(thread);
  gate.unlock();
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return static_cast<int>(threads.size());
}

constexpr int any_number = 1 << 20;

/// How many more threads fit in an eighth of what `ulimit -d` and `-v` allow. Both count a thread's stack, and the
/// second also the addresses that malloc sets aside for it.
int threads_within_memory_limits() {
  const auto within = [](auto resource, rlim_t mebibytes_each) {
    rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return static_cast<int>(std::min<rlim_t>(limit.rlim_cur / 8 / (mebibytes_each << 20), any_number));
  };
  return std::min(within(RLIMIT_DATA, 8), within(RLIMIT_AS, 72));
}

/// oneTBB starts a thread when it first has work for it, and by then there may be no memory left for its stack.
void start_threads(int count) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  std::atomic<int> started = 0;
  for_each_index(count, 1, [&](std::int64_t /*thread*/) {
    ++started;
    while (started < count && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  });
}

}  // namespace

int thread_count() { return static_cast<int>(tbb::global_control::active_value(parallelism)); }

void share_cores(const Communicator& communicator) {
  static std::optional<tbb::global_control> limit;
  const int share = std::max(1, static_cast<int>(share_of_cores(communicator) + 1e-6));
  const int asked = threads_asked_for();
  const int affordable = threads_within_memory_limits();
  const int wanted = std::min(asked > 0 ? asked : share, 1 + affordable);
  const int running = std::min(wanted, tbb::info::default_concurrency());  // oneTBB starts no more than it has cores
  const int granted = 1 + threads_granted(running - 1);
  // A system that refuses some threads is nearly out of memory or of processes, and the rest is needed elsewhere.
  limit.emplace(parallelism, granted == running ? wanted : 1);
  if (granted == running && affordable < any_number) start_threads(running);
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
