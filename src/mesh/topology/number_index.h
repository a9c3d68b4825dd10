#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace lobatto {

/// Counts off numbers of any size, such as a file's node numbers, in the order that they are first met.
class NumberIndex {
 public:
  /// Numbers from 0 to below `dense_end` need no hashing. On one rank those are usually all.
  explicit NumberIndex(std::size_t dense_end = 0) : dense_(dense_end, -1) {}

  /// The number's index; the next free one if it is new.
  std::int32_t add(std::int64_t number) {
    if (2 * hashed_ >= slots_.size()) grow();
    std::int32_t& index = is_dense(number) ? dense_[number] : slots_[slot_of(number)];
    if (index < 0) {
      index = static_cast<std::int32_t>(numbers_.size());
      numbers_.push_back(number);
      hashed_ += is_dense(number) ? 0 : 1;
    }
    return index;
  }

  /// -1 if it was never added.
  std::int32_t find(std::int64_t number) const { return is_dense(number) ? dense_[number] : slots_[slot_of(number)]; }

  /// By index.
  const std::vector<std::int64_t>& numbers() const { return numbers_; }

 private:
  bool is_dense(std::int64_t number) const { return static_cast<std::uint64_t>(number) < dense_.size(); }

  /// Eight consecutive numbers stay together, for the caches' sake.
  std::size_t slot_of(std::int64_t number) const {
    const auto bits = static_cast<std::uint64_t>(number);
    std::size_t slot = ((bits >> 3) * 0xd6e8feb86659fd93 >> shift_) ^ (bits & 7);
    while (slots_[slot] >= 0 && numbers_[slots_[slot]] != number) slot = (slot + 9) & (slots_.size() - 1);
    return slot;
  }

  void grow() {
    const std::vector<std::int32_t> old = std::exchange(slots_, std::vector<std::int32_t>(2 * slots_.size(), -1));
    --shift_;
    for (const std::int32_t index : old)
      if (index >= 0) slots_[slot_of(numbers_[index])] = index;
  }

  std::vector<std::int32_t> dense_;
  std::size_t hashed_ = 0;
  int shift_ = 60;
  std::vector<std::int32_t> slots_ = std::vector<std::int32_t>(16, -1);
  std::vector<std::int64_t> numbers_;
};

}  // namespace lobatto
