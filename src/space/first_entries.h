#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "base/large_vector.h"

namespace lobatto {

/// Finds each node's first entry in one table of nodes after another, on all threads.
class FirstEntries {
 public:
  explicit FirstEntries(int node_count) : claims_(large_vector(node_count, unclaimed)) {}

  /// Calls visit(entry), on any thread, for those of a table's `count` entries whose node no earlier entry or table has
  /// had. node_of(entry) is outside [0, node_count) for an entry that does not count.
  template <class NodeOf, class Visit>
  void for_each(std::int64_t count, const NodeOf& node_of, const Visit& visit) {
    const std::int64_t grain = std::max<std::int64_t>(1 << 15, range_count(count, unclaimed - 1));
    const auto for_each_claim = [&](const auto& work) {
      for_each_range(count, grain, [&](std::int64_t begin, std::int64_t end) {
        const auto range = static_cast<Claim>(1 + begin / grain);
        const std::span<Claim> claims = claims_;
        for (std::int64_t entry = begin; entry < end; ++entry)
          if (const auto node = static_cast<std::size_t>(node_of(entry)); node < claims.size())
            work(entry, std::atomic_ref(claims[node]), range);
      });
    };
    if (thread_count() > 1)  // one thread takes the ranges in order, and so needs no claims
      for_each_claim([](std::int64_t /*entry*/, std::atomic_ref<Claim> claim, Claim range) {
        Claim lowest = claim.load(std::memory_order_relaxed);
        while (range < lowest && !claim.compare_exchange_weak(lowest, range, std::memory_order_relaxed)) continue;
      });
    for_each_claim([&](std::int64_t entry, std::atomic_ref<Claim> claim, Claim range) {
      if (claim.load(std::memory_order_relaxed) < range) return;
      claim.store(visited, std::memory_order_relaxed);
      visit(entry);
    });
  }

 private:
  using Claim = std::uint16_t;
  static constexpr Claim visited = 0, unclaimed = 0xffff;

  std::vector<Claim> claims_;  ///< [node]: one of those, or else the lowest range that has it, counted from 1
};

}  // namespace lobatto
