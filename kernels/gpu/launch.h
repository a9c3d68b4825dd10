// What a GPU kernel needs from its vendor, spelled once for both.
#pragma once

#include "kernels/base.h"

/// Starts the definition of a kernel whose blocks have `threads` threads.
#define LOBATTO_KERNEL(threads) extern "C" __global__ void __launch_bounds__(threads)

/// As LOBATTO_KERNEL, with few enough registers for `blocks` blocks on a multiprocessor. AMD's second bound counts
/// wavefronts on a SIMD unit, so it is left to that compiler.
#ifdef __CUDACC_RTC__
#define LOBATTO_RESIDENT_KERNEL(threads, blocks) extern "C" __global__ void __launch_bounds__(threads, blocks)
#else
#define LOBATTO_RESIDENT_KERNEL(threads, blocks) LOBATTO_KERNEL(threads)
#endif

namespace lobatto::kernels {

LOBATTO_HD int thread_index() { return static_cast<int>(threadIdx.x); }
LOBATTO_HD int block_index() { return static_cast<int>(blockIdx.x); }
LOBATTO_HD int block_count() { return static_cast<int>(gridDim.x); }
LOBATTO_HD void barrier() { __syncthreads(); }

/// The block's shared memory: as many bytes as the kernel was loaded with.
template <class T>
LOBATTO_HD T* shared_memory() {
  extern __shared__ double lobatto_shared[];
  return reinterpret_cast<T*>(lobatto_shared);
}

}  // namespace lobatto::kernels
