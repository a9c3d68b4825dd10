// What the host and the kernels of kernels/gpu/loops.h agree on.
#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

constexpr int loop_threads = 256;

/// A grid for sums depends on the count alone, so that totals are the same from run to run.
constexpr int max_sum_blocks = 2048;

/// The threads that share the first step of each of a block's sums.
constexpr int sum_lanes = 16;

/// A row of values for each sum, then a flag.
constexpr int sum_shared_bytes(int sums) { return (sums * loop_threads + 1) * static_cast<int>(sizeof(double)); }

/// Where the blocks of one launch meet.
struct SumScratch {
  double* partials;   ///< [sum][block]
  unsigned* arrived;  ///< 0 between launches
};

}  // namespace lobatto::kernels
