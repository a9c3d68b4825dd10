#include "io/background.h"

#include <chrono>
#include <memory>
#include <utility>

#include "base/threads.h"

namespace lobatto {

std::shared_future<void> Background::add(std::function<void()> job) {
  // Whatever the job holds is freed as soon as it is done.
  const auto run = [earlier = last_, held = std::make_shared<std::function<void()>>(std::move(job))] {
    const std::function<void()> work = std::exchange(*held, nullptr);
    if (earlier.valid()) earlier.get();
    work();
  };
  // If the system has no thread to spare, the job is deferred too.
  last_ = std::async(thread_count() > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred, run);
  if (last_.wait_for(std::chrono::seconds(0)) == std::future_status::deferred) last_.wait();
  return last_;
}

bool Background::is_idle() const {
  return !last_.valid() || last_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

void Background::finish() {
  if (last_.valid()) std::exchange(last_, {}).get();
}

void Background::abandon() noexcept {
  if (last_.valid()) std::exchange(last_, {}).wait();
}

}  // namespace lobatto
