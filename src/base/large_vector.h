#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "base/threads.h"

// Long vectors that are made on the rank's threads.
namespace lobatto {

/// Writes to each page of memory that holds nothing yet, on all threads. The first write to a page costs several times
/// as much as filling it.
void touch_pages(void* memory, std::size_t bytes);

/// As memcpy, on all threads.
void copy_bytes(void* to, const void* from, std::size_t bytes);

/// A vector whose values the caller must still write. std::vector would first zero them all on one thread, which takes
/// longer than most tables take to compute on many. Only libstdc++ lets that be skipped.
template <class T>
std::vector<T> unfilled_vector(std::size_t count) {
#if defined(__GLIBCXX__) && !defined(_GLIBCXX_DEBUG) && !defined(_GLIBCXX_SANITIZE_VECTOR)
  if constexpr (std::is_trivially_copyable_v<T>) {
    struct Unfilled : std::vector<T> {
      explicit Unfilled(std::size_t length) {
        this->reserve(length);
        this->_M_impl._M_finish += length;
      }
    };
    std::vector<T> values = Unfilled(count);
    touch_pages(values.data(), std::span(values).size_bytes());
    return values;
  }
#endif
  return std::vector<T>(count);
}

/// As std::vector<T>(count, value), but filled on all threads.
template <class T>
std::vector<T> large_vector(std::size_t count, const T& value = T()) {
  std::vector<T> values = unfilled_vector<T>(count);
  for_each_range(std::ssize(values), 1 + (1 << 18) / sizeof(T), [&](std::int64_t begin, std::int64_t end) {
    std::fill(values.begin() + begin, values.begin() + end, T(value));
  });
  return values;
}

/// The vector of make(i) for i in [0, count), from ranges as in for_each_range.
template <class T, class Make>
std::vector<T> tabulated(std::int64_t count, std::int64_t grain, const Make& make) {
  std::vector<T> values = unfilled_vector<T>(count);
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
  std::vector<std::size_t> starts{0};
  for (const std::vector<T>& list : lists) starts.push_back(starts.back() + list.size());
  std::vector<T> all = unfilled_vector<T>(starts.back());
  for_each_index(std::ssize(lists), 1,
                 [&](std::int64_t i) { std::move(lists[i].begin(), lists[i].end(), all.data() + starts[i]); });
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
