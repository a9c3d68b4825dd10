#pragma once

#include <cstdint>
#include <vector>

namespace lobatto {

/// Counts off numbers of any size, such as a file's node numbers, in the order that they are first met.
class NumberIndex {
 public:
  /// The number's index; the next free one if it is new.
  std::int32_t add(std::int64_t number) {
    if (2 * numbers_.size() >= slots_.size()) grow();
    std::int32_t& index = slots_[slot_of(number)];
    if (index < 0) {
      index = static_cast<std::int32_t>(numbers_.size());
      numbers_.push_back(number);
    }
    return index;
  }

  /// -1 if it was never added.
  std::int32_t find(std::int64_t number) const { return slots_[slot_of(number)]; }

  /// By index.
  const std::vector<std::int64_t>& numbers() const { return numbers_; }

 private:
  /// Eight consecutive numbers stay together, for the caches' sake.
  std::size_t slot_of(std::int64_t number) const {
    const auto bits = static_cast<std::uint64_t>(number);
    std::size_t slot = ((bits >> 3) * 0xd6e8feb86659fd93 >> shift_) ^ (bits & 7);
    while (slots_[slot] >= 0 && numbers_[slots_[slot]] != number) slot = (slot + 9) & (slots_.size() - 1);
    return slot;
  }

  void grow() {
    slots_.assign(2 * slots_.size(), -1);
    --shift_;
    std::int32_t index = 0;
    for (const std::int64_t number : numbers_) slots_[slot_of(number)] = index++;
  }

  int shift_ = 60;
  std::vector<std::int32_t> slots_ = std::vector<std::int32_t>(16, -1);
  std::vector<std::int64_t> numbers_;
};

}  // namespace lobatto
