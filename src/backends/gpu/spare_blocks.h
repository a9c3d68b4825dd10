#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <functional>
#include <utility>

namespace lobatto {

/// Blocks of device memory that were released lately. Time steps and Newton's steps ask for the same sizes again and
/// again, and the driver takes longer to map and unmap a vector than a kernel does to fill it.
class SpareBlocks {
 public:
  explicit SpareBlocks(std::function<void(void*)> release) : release_(std::move(release)) {}
  SpareBlocks(const SpareBlocks&) = delete;
  SpareBlocks& operator=(const SpareBlocks&) = delete;
  ~SpareBlocks() { trim_to(0); }

  void keep(void* memory, std::size_t bytes) {
    if (blocks_.size() == most_blocks) release_oldest();
    blocks_.push_back({memory, bytes});
    bytes_ += bytes;
  }

  /// Null if there is none of just this size.
  void* take(std::size_t bytes) {
    const auto found = std::ranges::find(blocks_, bytes, &Block::bytes);
    if (found == blocks_.end()) return nullptr;
    void* memory = found->memory;
    blocks_.erase(found);
    bytes_ -= bytes;
    return memory;
  }

  void trim_to(std::size_t bytes) {
    while (bytes_ > bytes) release_oldest();
  }

 private:
  static constexpr std::size_t most_blocks = 256;

  struct Block {
    void* memory;
    std::size_t bytes;
  };

  void release_oldest() {
    release_(blocks_.front().memory);
    bytes_ -= blocks_.front().bytes;
    blocks_.pop_front();
  }

  std::function<void(void*)> release_;
  std::deque<Block> blocks_;
  std::size_t bytes_ = 0;
};

}  // namespace lobatto
