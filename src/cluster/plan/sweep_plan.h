#pragma once

#include "cluster/plan/plan.h"
#include "run/sweep/case_sweep.h"

namespace lobatto {

/// The point of a sweep that needs the most memory.
struct LargestPoint {
  std::size_t point = 0;
  StagedCase input;
  std::vector<CaseStatistics> statistics;  ///< with what the points share
};

/// Checks one point of each kind against its mesh, as case_statistics does. Collective, and throws on every rank.
LargestPoint largest_point(const CaseSweep& sweep, int ranks, bool on_gpu, const Communicator& communicator);

}  // namespace lobatto
