#include "backends/jit/workers.h"

#include <sched.h>

#include <algorithm>
#include <csignal>
#include <thread>
#include <utility>

namespace lobatto {
namespace {

/// The GPU compilers recurse deeply, and under `ulimit -s unlimited` a thread gets only 2 MiB by default.
constexpr std::size_t stack_bytes = std::size_t{64} << 20;

/// Slurm sends the signals that ask for a checkpoint to every process of a job. The compilers that this thread starts
/// inherit its mask, and so finish their kernels.
void block_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGUSR1);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

int usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

Workers::~Workers() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  for (const pthread_t thread : threads_) pthread_join(thread, nullptr);
}

void Workers::start(std::function<void()> job) {
  const std::lock_guard lock(mutex_);
  if (threads_.size() < std::min(most_threads_, unfinished_ + 1)) add_thread();
  if (threads_.empty()) return job();  // the system has no thread to spare
  queue_.push_back(std::move(job));
  ++unfinished_;
  changed_.notify_all();
}

void Workers::wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return unfinished_ == 0; });
}

void Workers::add_thread() {
  const auto entry = [](void* workers) -> void* {
    block_stop_signals();
    static_cast<Workers*>(workers)->serve();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, entry, this) == 0) threads_.push_back(thread);
  pthread_attr_destroy(&attributes);
}

void Workers::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return closing_ || !queue_.empty(); });
    if (closing_) return;
    const std::function<void()> job = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    job();
    lock.lock();
    --unfinished_;
    changed_.notify_all();
  }
}

}  // namespace lobatto
