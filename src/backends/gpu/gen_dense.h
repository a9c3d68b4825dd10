#pragma once

#include "backends/fused/dense_mma.h"
#include "backends/gpu/fused_kernel.h"

namespace lobatto {

/// What `gen` runs on cells without a tensor basis.
FusedKernel gpu_dense_kernel(const TermSpec& spec, const GpuInfo& gpu);

/// The kernel for matrix cores, which that takes where they pay.
FusedKernel gpu_mma_kernel(const TermSpec& spec, const MmaBlock& block);

}  // namespace lobatto
