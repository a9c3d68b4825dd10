#pragma once

#include "hip_standin/abi.h"

namespace standin {

inline constexpr unsigned max_block_threads = 1024;
inline constexpr unsigned max_shared_bytes = 64 * 1024;

struct Grid {
  unsigned blocks = 0;
  unsigned threads = 0;
  unsigned shared_bytes = 0;
};

/// Runs every thread of a launch, a block at a time.
void run_grid(const Kernel& kernel, const Grid& grid, void* const* arguments);

}  // namespace standin
