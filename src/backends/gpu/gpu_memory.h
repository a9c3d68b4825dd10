#pragma once

#include <cstddef>
#include <string>

#include "backends/device.h"

namespace lobatto {

struct GpuMemory {
  std::string address;  ///< as in GpuInfo
  std::size_t free_bytes = 0;
  std::size_t held_bytes = 0;  ///< by this rank's arrays
};

/// For a device that is not the host. It first gives back the blocks that it keeps for reuse.
GpuMemory memory_of_gpu(Device& device);

}  // namespace lobatto
