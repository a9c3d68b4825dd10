#pragma once

#include <functional>
#include <future>

namespace lobatto {

/// Does jobs in their order on another thread, while the caller goes on. A rank with one thread does each at once. Jobs
/// must not call MPI, PETSc, a Device or the log. Once a job has thrown, the later ones are dropped.
class Background {
 public:
  Background() = default;
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background() { abandon(); }

  /// The future throws what this job or an earlier one has thrown.
  std::shared_future<void> add(std::function<void()> job);

  /// Whether finish() would not have to wait for another thread.
  bool is_idle() const;

  /// Waits for all jobs, and throws what one has thrown. New jobs then start afresh.
  void finish();
  /// The same, but it does not throw.
  void abandon() noexcept;

 private:
  std::shared_future<void> last_;
};

}  // namespace lobatto
