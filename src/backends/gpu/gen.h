#pragma once

#include <memory>

#include "backends/backend.h"
#include "backends/gpu/block_shapes.h"
#include "backends/gpu/fused_kernel.h"

namespace lobatto {

/// The kernel that `gen` runs for a term on this card. Throws KernelFailure if none fits.
FusedKernel gen_kernel(const TermSpec& spec, const GpuInfo& gpu, const BlockShapes& shapes);

/// "cuda/gen" or "hip/gen": restriction, basis, law and transposes in one kernel, compiled for the term.
Strategy gen_strategy(std::shared_ptr<GpuDevice> device, std::shared_ptr<const BlockShapes> shapes);

}  // namespace lobatto
