#pragma once

#include <pthread.h>

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <vector>

namespace lobatto {

/// How many cores this process may run on.
int usable_cores();

/// Background threads, which are started as jobs come. One thread owns it.
class Workers {
 public:
  explicit Workers(int most_threads) : most_threads_(most_threads) {}
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  /// Drops the jobs that have not started.
  ~Workers();

  /// The job must not throw.
  void start(std::function<void()> job);

  /// Returns when every job is done.
  void wait();

 private:
  void add_thread();
  void serve();

  std::size_t most_threads_;
  std::vector<pthread_t> threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> queue_;
  std::size_t unfinished_ = 0;
  bool closing_ = false;
};

}  // namespace lobatto
