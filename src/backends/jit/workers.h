#pragma once

#include <pthread.h>

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <vector>

namespace lobatto {

/// Background threads, up to one for each core that this process may use. One thread owns it.
class Workers {
 public:
  Workers();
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

  std::size_t cores_;
  std::vector<pthread_t> threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> queue_;
  std::size_t unfinished_ = 0;
  bool closing_ = false;
};

}  // namespace lobatto
