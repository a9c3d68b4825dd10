#pragma once

#include <memory>

#include "backends/backend.h"
#include "backends/gpu/gpu_device.h"

namespace lobatto {

/// "cuda/gen" or "hip/gen": restriction, basis, law and transposes in one kernel, compiled for the term.
Strategy gen_strategy(std::shared_ptr<GpuDevice> device);

}  // namespace lobatto
