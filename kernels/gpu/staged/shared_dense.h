// The non-tensor basis kernel of `shared`: out[column][row] = sum over k of table[k][row] in[column][k]. A block holds
// whole columns in shared memory and streams the table through the cache. The transpose is the same with another table.
#pragma once

#include "kernels/gpu/launch.h"
#include "kernels/gpu/staged/arguments.h"
#include "kernels/gpu/staged/panel.h"

namespace lobatto::kernels::staged {

/// A block has `groups * group_size` columns. A thread makes one row of a group at a time, so that an entry of the
/// table serves `group_size` sums. Group g has the columns g, g + groups and so on, which keeps the threads' stores
/// adjacent.
template <class Real, int rows, int length, int groups, int group_size, int threads>
LOBATTO_HD void multiply_columns(const Batch& batch) {
  constexpr int pitch = length | 1;
  constexpr int block_columns = groups * group_size;
  const int first = block_index() * block_columns;
  const int columns = smaller(block_columns, batch.columns - first);
  if (columns <= 0) return;
  const Real* in = static_cast<const Real*>(batch.in) + first * length;
  Real* out = static_cast<Real*>(batch.out) + first * rows;
  Real* tile = shared_memory<Real>();

  stage_panel<block_columns, length, threads>(tile, pitch, in, length, columns, length);
  barrier();

  for (int i = thread_index(); i < groups * rows; i += threads) {
    const int group = i / rows;
    const Real* table = static_cast<const Real*>(batch.table) + i % rows;
    Real sums[group_size] = {};
#pragma unroll 4  // unrolled whole, it takes most of an AMD card's registers
    for (int k = 0; k < length; ++k) {
      const Real entry = table[k * rows];
      LOBATTO_UNROLL
      for (int j = 0; j < group_size; ++j) sums[j] += entry * tile[(group + j * groups) * pitch + k];
    }
    LOBATTO_UNROLL
    for (int j = 0; j < group_size; ++j)
      if (group + j * groups < columns) out[i + j * groups * rows] = sums[j];
  }
}

}  // namespace lobatto::kernels::staged
