#pragma once

#include <cstdint>
#include <functional>

#include "base/communicator.h"

// A rank's threads, which are oneTBB's. Work that runs on them must not call MPI, PETSc, a Device or the log.
namespace lobatto {

/// How many threads this rank works with.
int thread_count();

/// Gives each rank its share of the cores in its affinity mask: a core that k ranks of a node may use counts as 1/k.
/// LOBATTO_THREADS, or else OMP_NUM_THREADS, asks for a number instead. Collective.
void share_cores(const Communicator& communicator);

/// Calls work(begin, end) for [0, grain), [grain, 2 grain) and so on up to `count`, side by side. The ranges do not
/// depend on the number of threads, so results that are kept for each range and then combined in order do not either.
/// If several ranges throw, the lowest one's exception is passed on, as in a plain loop.
void for_each_range(std::int64_t count, std::int64_t grain,
                    const std::function<void(std::int64_t begin, std::int64_t end)>& work);

/// How many ranges that makes. The one that starts at `begin` is number begin / grain.
inline std::int64_t range_count(std::int64_t count, std::int64_t grain) { return (count + grain - 1) / grain; }

/// Calls work(i) for i in [0, count), in such ranges.
template <class Work>
void for_each_index(std::int64_t count, std::int64_t grain, const Work& work) {
  for_each_range(count, grain, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) work(i);
  });
}

}  // namespace lobatto
