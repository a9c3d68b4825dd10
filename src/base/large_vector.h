#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/threads.h"

// Long vectors that are made on the rank's threads.
namespace lobatto {

/// Writes to each page of memory that holds nothing yet, on all threads. The first write to a page costs several times
/// as much as filling it.
void touch_pages(void* memory, std::size_t bytes);

/// As std::vector<T>(count, value), but sooner.
template <class T>
std::vector<T> large_vector(std::size_t count, const T& value = T()) {
  std::vector<T> values;
  values.reserve(count);
  touch_pages(values.data(), count * sizeof(T));
  values.assign(count, value);
  return values;
}

/// The vector of make(i) for i in [0, count), from ranges as in for_each_range.
template <class T, class Make>
std::vector<T> tabulated(std::int64_t count, std::int64_t grain, const Make& make) {
  std::vector<T> values = large_vector<T>(count);
  for_each_index(count, grain, [&](std::int64_t i) { values[i] = make(i); });
  return values;
}

/// What append(i, list) adds to a list for i in [0, count), in the order of a plain loop.
template <class T, class Append>
std::vector<T> collected(std::int64_t count, std::int64_t grain, const Append& append) {
  if (thread_count() == 1) grain = count + 1;
  std::vector<std::vector<T>> lists(range_count(count, grain));
  for_each_range(count, grain, [&](std::int64_t begin, std::int64_t end) {
    std::vector<T> list;
    for (std::int64_t i = begin; i < end; ++i) append(i, list);
    lists[begin / grain] = std::move(list);
  });
  if (lists.size() == 1) return std::move(lists[0]);
  std::size_t total = 0;
  for (const std::vector<T>& list : lists) total += list.size();
  std::vector<T> all;
  all.reserve(total);
  touch_pages(all.data(), total * sizeof(T));
  for (const std::vector<T>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

/// The i in [0, count) for which wanted(i) holds, ascending.
template <class Wanted>
std::vector<int> indices_where(int count, const Wanted& wanted) {
  return collected<int>(count, 1 << 16, [&](std::int64_t i, std::vector<int>& list) {
    if (wanted(static_cast<int>(i))) list.push_back(static_cast<int>(i));
  });
}

}  // namespace lobatto
