// Terms at arbitrary points in one kernel, from the vector through the law and back.
#pragma once

#include "backends/gpu/fused_kernel.h"

namespace lobatto {

FusedKernel gpu_point_kernel(const TermSpec& spec, const GpuInfo& gpu);

}  // namespace lobatto
