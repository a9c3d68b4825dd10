#pragma once

#include <optional>

#include "backends/fused/dense_fields.h"

namespace lobatto {

/// Whose instruction of kernels/gpu/mma.h multiplies.
enum class MatrixCores { nvidia, amd };

/// A block of kernels/fused/dense_mma.h.
struct MmaBlock {
  MatrixCores cores = MatrixCores::nvidia;
  int cells = 16;       ///< a multiple of 16
  int shares = 1;       ///< the warps that share the points of 16 cells
  int registers = 255;  ///< of a thread, at most

  int warp_size() const { return cores == MatrixCores::amd ? 64 : 32; }
  int threads() const { return cells / 16 * shares * warp_size(); }
  /// How many results a cell gets from one product.
  int tile() const { return warp_size() / 4; }
};

/// The fused kernel of a term on cells without a tensor basis, for matrix cores. Its tables are in FP64.
DenseSource dense_mma_source(const TermSpec& spec, const MmaBlock& block);

int mma_shared_bytes(const TermSpec& spec, const MmaBlock& block);

/// For each output, whether the kernel takes a merged table for it.
std::vector<bool> mma_merged_outputs(const TermSpec& spec);

/// None if the portable kernel is the better. NVIDIA's blocks are those that measured best on an H100.
std::optional<MmaBlock> choose_mma_block(const TermSpec& spec, MatrixCores cores);

}  // namespace lobatto
