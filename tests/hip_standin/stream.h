#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <utility>

namespace standin {

/// Work that runs as late as it may: when something waits for it.
class Stream {
 public:
  void push(std::function<void()> work) { waiting_.push_back(std::move(work)); }

  /// How much has ever been pushed.
  std::uint64_t end() const { return done_ + waiting_.size(); }

  /// Needs DeviceAccess.
  void run_to(std::uint64_t position) {
    while (done_ < position) {
      const std::function<void()> work = std::move(waiting_.front());
      waiting_.pop_front();
      ++done_;
      work();
    }
  }

  bool is_idle() const { return waiting_.empty(); }

 private:
  std::deque<std::function<void()>> waiting_;
  std::uint64_t done_ = 0;
};

/// Runs all the work of every stream.
void finish_all_streams();

}  // namespace standin

/// What a hipStream_t points to.
struct ihipStream_t {
  std::shared_ptr<standin::Stream> work = std::make_shared<standin::Stream>();
};
