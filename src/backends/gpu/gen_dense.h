#pragma once

#include <memory>

#include "backends/fused/dense_mma.h"
#include "backends/gpu/gpu_device.h"
#include "backends/term.h"

namespace lobatto {

/// What `gen` runs on cells without a tensor basis.
std::unique_ptr<TermKernels> make_gen_dense(const TermSpec& spec, std::shared_ptr<GpuDevice> device);

/// The kernel for matrix cores, which that takes where they pay.
std::unique_ptr<TermKernels> make_gen_mma(const TermSpec& spec, const MmaBlock& block,
                                          std::shared_ptr<GpuDevice> device);

}  // namespace lobatto
