// How many blocks of a kernel run at once on one of NVIDIA's multiprocessors, or one of AMD's compute units.
#pragma once

#include "backends/gpu/gpu_device.h"

namespace lobatto {

/// A compute unit of CDNA has four SIMDs, and each needs a wavefront of 64 threads to work at all.
constexpr int compute_unit_lanes = 4 * 64;

/// What a block asks of its multiprocessor.
struct BlockDemand {
  int threads = 0;
  int shared_bytes = 0;
  int registers = 1;  ///< of a thread
};

/// At least 1.
int resident_blocks(const GpuInfo& gpu, const BlockDemand& block);

/// The most shared memory that each of so many resident blocks may have.
int shared_bytes_of_each(const GpuInfo& gpu, int blocks);

/// Whether such blocks would leave some SIMD of an AMD card without a wavefront. NVIDIA's cards have several times the
/// shared memory for a thread.
bool leaves_simds_idle(const GpuInfo& gpu, const BlockDemand& block);

}  // namespace lobatto
