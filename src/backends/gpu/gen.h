#pragma once

#include <memory>

#include "backends/backend.h"
#include "backends/gpu/block_shapes.h"

namespace lobatto {

/// "cuda/gen" or "hip/gen": restriction, basis, law and transposes in one kernel, compiled for the term.
Strategy gen_strategy(std::shared_ptr<GpuDevice> device, std::shared_ptr<const BlockShapes> shapes);

}  // namespace lobatto
