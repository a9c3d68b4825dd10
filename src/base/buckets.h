#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "base/large_vector.h"

namespace lobatto {

/// Indices sorted by their keys, as the rows of a sparse matrix are. They ascend within each bucket.
struct Buckets {
  std::vector<int> offsets;  ///< into `indices`; one more than there are keys
  std::vector<int> indices;

  std::span<const int> operator[](std::int64_t key) const {
    return {indices.data() + offsets[key], indices.data() + offsets[key + 1]};
  }
};

/// A counting sort of the indices in [0, count). keys_of(index, put) calls put(key) for each bucket that the index
/// belongs in. There must be fewer than 2^31 such calls in all.
template <class KeysOf>
Buckets sort_into_buckets(int key_count, int count, const KeysOf& keys_of) {
  constexpr int grain = 1 << 14;
  Buckets buckets{large_vector<int>(key_count + std::size_t{2}), {}};
  const auto fill = [&](const auto& for_each, const auto& increment) {
    int* const offsets = buckets.offsets.data();
    for_each([&](int index) { keys_of(index, [&](int key) { increment(offsets[key + std::size_t{2}]); }); });
    std::partial_sum(buckets.offsets.begin(), buckets.offsets.end(), buckets.offsets.begin());
    buckets.indices = unfilled_vector<int>(buckets.offsets.back());
    int* const indices = buckets.indices.data();
    for_each([&](int index) { keys_of(index, [&](int key) { indices[increment(offsets[key + 1])] = index; }); });
    buckets.offsets.pop_back();
  };
  // Atomic additions are so much slower than plain ones that two threads gain nothing.
  if (thread_count() <= 2 || count <= grain) {
    const auto in_order = [&](const auto& work) {
      for (int index = 0; index < count; ++index) work(index);
    };
    fill(in_order, [](int& number) { return number++; });
    return buckets;
  }
  fill([&](const auto& work) { for_each_index(count, grain, work); },
       [](int& number) { return std::atomic_ref(number).fetch_add(1, std::memory_order_relaxed); });
  for_each_index(key_count, grain / 4, [&](std::int64_t key) {
    int* const first = buckets.indices.data() + buckets.offsets[key];
    int* const end = buckets.indices.data() + buckets.offsets[key + 1];
    if (!std::is_sorted(first, end)) std::sort(first, end);
  });
  return buckets;
}

}  // namespace lobatto
