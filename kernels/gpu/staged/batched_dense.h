// The non-tensor basis kernel of `magma`: out[column][row] = sum over k of table[k][row] in[column][k], as a matrix
// product that is blocked for registers. Panels of both factors pass through shared memory.
#pragma once

#include "kernels/gpu/launch.h"
#include "kernels/gpu/staged/arguments.h"
#include "kernels/gpu/staged/layouts.h"
#include "kernels/gpu/staged/line.h"
#include "kernels/gpu/staged/panel.h"

namespace lobatto::kernels::staged {

/// The last five parameters are a Blocking.
template <class Real, int rows, int length, int row_threads, int column_threads, int thread_rows, int thread_columns,
          int depth>
class BatchedDense {
 public:
  static LOBATTO_HD void multiply(const Batch& batch) {
    // Blocks with the same columns are neighbours, so all but one of them find those in the cache.
    const int first_row = block_index() % row_blocks * block_rows;
    const int first_column = block_index() / row_blocks * block_columns;
    const int columns = batch.columns - first_column;
    if (columns <= 0) return;
    const int row = thread_index() % row_threads;
    const int column = thread_index() / row_threads;
    Real* table_panel = shared_memory<Real>();
    Real* in_panel = table_panel + depth * block_rows;

    Real sums[thread_columns][thread_rows] = {};
#pragma unroll 1
    for (int k = 0; k < length; k += depth) {
      if (k > 0) barrier();
      stage_panel<block_columns, depth, threads>(
          in_panel, pitch, static_cast<const Real*>(batch.in) + first_column * length + k, length, columns, length - k);
      stage_panel<depth, block_rows, threads>(table_panel, block_rows,
                                              static_cast<const Real*>(batch.table) + k * rows + first_row, rows,
                                              length - k, rows - first_row);
      barrier();
      accumulate(table_panel + row, in_panel + column * pitch, sums);
    }

    Real* out = static_cast<Real*>(batch.out) + first_column * rows + first_row;
    LOBATTO_UNROLL
    for (int j = 0; j < thread_columns; ++j) {
      LOBATTO_UNROLL
      for (int i = 0; i < thread_rows; ++i) {
        const int r = row + i * row_threads;
        const int c = column + j * column_threads;
        if (c < columns && first_row + r < rows) out[c * rows + r] = sums[j][i];
      }
    }
  }

 private:
  static constexpr Blocking blocking{row_threads, column_threads, thread_rows, thread_columns, depth};
  static constexpr int threads = blocking.threads();
  static constexpr int block_rows = blocking.rows();
  static constexpr int block_columns = blocking.columns();
  static constexpr int pitch = blocking.pitch();
  static constexpr int row_blocks = (rows + block_rows - 1) / block_rows;

  static LOBATTO_HD void accumulate(const Real* table, const Real* in, Real (&sums)[thread_columns][thread_rows]) {
#pragma unroll 4  // unrolled whole, it takes most of an AMD card's registers
    for (int k = 0; k < depth; ++k) {
      const auto entries = load_line<thread_rows>(table + k * block_rows, row_threads);
      const auto numbers = load_line<thread_columns>(in + k, column_threads * pitch);
      LOBATTO_UNROLL
      for (int j = 0; j < thread_columns; ++j) {
        LOBATTO_UNROLL
        for (int i = 0; i < thread_rows; ++i) sums[j][i] += entries.at[i] * numbers.at[j];
      }
    }
  }
};

}  // namespace lobatto::kernels::staged
