// The GPU strategies that run a term in stages: restriction, basis, law, transposed basis, transposed restriction.
// They differ in how they apply a basis. Their names are "cuda/ref", "hip/shared" and so on.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "backends/backend.h"
#include "backends/gpu/gpu_device.h"

namespace lobatto {

/// Kernels with run-time sizes: they take any tables of any size, and only the law is compiled for each term.
Strategy ref_strategy(std::shared_ptr<GpuDevice> device);

/// Kernels compiled for their sizes, which keep several cells in a block's shared memory.
Strategy shared_strategy(std::shared_ptr<GpuDevice> device);

/// Is told why a strategy takes a slower path within itself.
using Announce = std::function<void(const std::string& reason)>;

/// Batched matrix products: our own kernels, and the vendor's GEMM for large non-tensor bases.
Strategy magma_strategy(std::shared_ptr<GpuDevice> device, Announce announce);

/// Frees the memory between the stages of all three; the next term that needs it takes it again.
void release_staged_scratch(const std::shared_ptr<GpuDevice>& device);

}  // namespace lobatto
