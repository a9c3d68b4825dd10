#include "model/sampling/entity_index.h"

#include <utility>

namespace lobatto {

/// Each group's members are in order already, so merging a few of them is faster than sorting.
EntityIndex::EntityIndex(Entries entries) : entries_(std::move(entries.all)) {
  constexpr int most_merges = 8;
  auto sorted_end = std::is_sorted_until(entries_.begin(), entries_.end());
  for (int merges = 0; merges < most_merges && sorted_end != entries_.end(); ++merges) {
    const auto middle = std::exchange(sorted_end, std::is_sorted_until(sorted_end, entries_.end()));
    std::inplace_merge(entries_.begin(), middle, sorted_end);
  }
  if (sorted_end != entries_.end()) std::sort(entries_.begin(), entries_.end());
  entries_.erase(std::unique(entries_.begin(), entries_.end()), entries_.end());
}

}  // namespace lobatto
