#include "backends/gpu/occupancy.h"

#include <algorithm>

#include "backends/grouping.h"

namespace lobatto {
namespace {

/// NVIDIA's driver adds this to each block's shared memory, and AMD's cards hand theirs out in pieces.
constexpr int reserved_shared_bytes = 1024;
constexpr int lds_piece_bytes = 512;

int resident_on_nvidia(const GpuInfo& gpu, const BlockDemand& block) {
  // A multiprocessor has four schedulers, each with a quarter of the registers.
  const int warps = multiprocessor_registers / 4 / (block.registers * gpu.warp_size) * 4;
  const int by_memory = (gpu.max_shared_bytes + reserved_shared_bytes) / (block.shared_bytes + reserved_shared_bytes);
  return std::min(
      {warps / groups_of(block.threads, gpu.warp_size), multiprocessor_threads / block.threads, 32, by_memory});
}

/// A SIMD of CDNA 2 or 3 holds up to 8 wavefronts, whose lanes share 512 registers in pieces of 8. A compute unit has
/// barriers for 16 blocks of several wavefronts. RDNA has no less.
int resident_on_amd(const GpuInfo& gpu, const BlockDemand& block) {
  const int block_waves = groups_of(block.threads, gpu.warp_size);
  const int waves = compute_unit_lanes / gpu.warp_size * std::min(8, 512 / round_up(block.registers, 8));
  const int by_memory = gpu.max_shared_bytes / round_up(std::max(1, block.shared_bytes), lds_piece_bytes);
  return std::min({waves / block_waves, block_waves > 1 ? 16 : waves, by_memory});
}

}  // namespace

int resident_blocks(const GpuInfo& gpu, const BlockDemand& block) {
  return std::max(1, gpu.vendor == Vendor::cuda ? resident_on_nvidia(gpu, block) : resident_on_amd(gpu, block));
}

int shared_bytes_of_each(const GpuInfo& gpu, int blocks) {
  if (gpu.vendor == Vendor::cuda)
    return (gpu.max_shared_bytes + reserved_shared_bytes) / blocks - reserved_shared_bytes;
  return gpu.max_shared_bytes / blocks / lds_piece_bytes * lds_piece_bytes;
}

bool leaves_simds_idle(const GpuInfo& gpu, const BlockDemand& block) {
  return gpu.vendor == Vendor::hip &&
         resident_blocks(gpu, block) * round_up(block.threads, gpu.warp_size) < compute_unit_lanes;
}

}  // namespace lobatto
