#include "backends/gpu/staged/buffers.h"

#include <algorithm>
#include <numeric>

#include "backends/grouping.h"

namespace lobatto::staged {

void Buffers::widen(int buffer, Index numbers) { numbers_[buffer] = std::max(numbers_[buffer], numbers); }

int Buffers::add(Index numbers) {
  numbers_.push_back(numbers);
  return static_cast<int>(numbers_.size()) - 1;
}

int Buffers::add_input(Index numbers) { return spare_.emplace_back(add(numbers)); }

int Buffers::add_output(Index numbers) {
  const auto fit = std::find_if(spare_.begin(), spare_.end(), [&](int buffer) { return numbers_[buffer] == numbers; });
  if (fit == spare_.end()) return add(numbers);
  const int buffer = *fit;
  spare_.erase(fit);
  return buffer;
}

Index Buffers::cell_bytes() const {
  return std::accumulate(numbers_.begin(), numbers_.end(), Index{0}) * number_bytes_;
}

std::vector<std::byte*> Buffers::place(Scratch& scratch, int cells) const {
  constexpr Index alignment = 256;
  std::vector<Index> offsets{0};
  for (const Index numbers : numbers_)
    offsets.push_back(round_up(offsets.back() + numbers * cells * number_bytes_, alignment));
  std::byte* memory = scratch.reserve(offsets.back());
  std::vector<std::byte*> starts(numbers_.size());
  for (std::size_t i = 0; i < starts.size(); ++i) starts[i] = memory + offsets[i];
  return starts;
}

}  // namespace lobatto::staged
