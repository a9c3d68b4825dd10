// Terms at arbitrary points in one kernel, from the vector through the law and back.
#pragma once

#include <memory>

#include "backends/gpu/gpu_device.h"
#include "backends/term.h"

namespace lobatto {

std::unique_ptr<TermKernels> make_gpu_fused_points(const TermSpec& spec, std::shared_ptr<GpuDevice> device);

}  // namespace lobatto
