// Loops over cells on the rank's threads.
#pragma once

#include <oneapi/tbb/enumerable_thread_specific.h>

#include <span>

#include "base/threads.h"
#include "basis/lanes.h"

namespace lobatto {

/// Calls work(tools, range, begin, end) for the ranges of for_each_range(count, grain), where `range` is the range's
/// number. Each thread has `tools` of its own, such as a sampler, from make_tools().
template <class MakeTools, class Work>
void for_each_range_with(std::int64_t count, std::int64_t grain, const MakeTools& make_tools, const Work& work) {
  tbb::enumerable_thread_specific<decltype(make_tools())> all(make_tools);
  for_each_range(count, grain,
                 [&](std::int64_t begin, std::int64_t end) { work(all.local(), begin / grain, begin, end); });
}

/// Calls work(tools, range, first, lanes) for the cells of such ranges, a few at a time. `first` is the index in
/// `cells` of the one in the first lane.
template <class MakeTools, class Work>
void for_cells_in_lanes(std::span<const int> cells, std::int64_t grain, const MakeTools& make_tools, const Work& work) {
  for_each_range_with(std::ssize(cells), grain, make_tools,
                      [&](auto& tools, std::int64_t range, std::int64_t begin, std::int64_t end) {
                        for (std::int64_t first = begin; first < end; first += lane_count)
                          work(tools, range, first, LaneCells(cells.subspan(first, end - first)));
                      });
}

/// What a range of a loop sums, on cache lines of its own.
template <class T>
struct alignas(64) RangeTotal {
  T value{};
};

}  // namespace lobatto
