#pragma once

#include <optional>

#include "backends/fused/dense_fields.h"

namespace lobatto {

/// A block of kernels/fused/dense_mma.h.
struct MmaBlock {
  int cells = 16;       ///< a multiple of 16
  int shares = 1;       ///< the warps that share the points of 16 cells
  int registers = 255;  ///< of a thread, at most

  int threads() const { return 2 * cells * shares; }
};

/// The fused kernel of a term on cells without a tensor basis, for NVIDIA's matrix cores. Its tables are in FP64.
DenseSource dense_mma_source(const TermSpec& spec, const MmaBlock& block);

int mma_shared_bytes(const TermSpec& spec, const MmaBlock& block);

/// For each output, whether the kernel takes a merged table for it.
std::vector<bool> mma_merged_outputs(const TermSpec& spec);

/// The block that measured best on an H100 for terms like this one; none if the portable kernel is the better.
std::optional<MmaBlock> choose_mma_block(const TermSpec& spec);

}  // namespace lobatto
