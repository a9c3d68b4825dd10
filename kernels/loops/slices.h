// Copies a matrix of blocks into the layout of kernels/sparse_shape.h.
#pragma once

#include "kernels/block_rows.h"
#include "kernels/sparse_shape.h"

namespace lobatto::kernels {

struct Slicing {
  static constexpr const char* header = "kernels/loops/slices.h";
  static constexpr bool is_long = true;
  MatrixView matrix;
  int height_bits;

  /// The scalar row that a thread of the product serves, which may lie past the last.
  LOBATTO_HD Index row_of_thread(Index thread) const {
    return (thread >> sparse_thread_bits << height_bits) + (thread & ((1 << height_bits) - 1));
  }
  /// The threads of a row take its entries in turn.
  LOBATTO_HD int lane_of(Index thread) const { return static_cast<int>(thread % sparse_threads) >> height_bits; }
  LOBATTO_HD int lanes() const { return sparse_threads >> height_bits; }
  LOBATTO_HD int length_of(Index row) const {
    return row / matrix.height < matrix.rows ? matrix.length(row / matrix.height) * matrix.width : 0;
  }
};

struct SizeSlice : Slicing {
  Index* sizes;

  LOBATTO_HD void operator()(Index slice) const {
    int turns = 0;
    for (Index thread = slice * slice_threads; thread < (slice + 1) * slice_threads; ++thread)
      turns = larger(turns, (length_of(row_of_thread(thread)) - lane_of(thread) + lanes() - 1) / lanes());
    sizes[slice] = Index{turns} * slice_threads;
  }
};

template <class Real>
struct FillSlice : Slicing {
  const Index* starts;
  int* columns;
  Real* values;

  LOBATTO_HD void operator()(Index thread) const {
    const Index row = row_of_thread(thread), slice = thread / slice_threads;
    const int length = length_of(row);
    const Index first = length > 0 ? matrix.offsets[row / matrix.height] : 0, line = row % matrix.height;
    int k = lane_of(thread);
    for (Index place = starts[slice] + thread % slice_threads; place < starts[slice + 1]; place += slice_threads) {
      const Index entry = first + k / matrix.width;
      const int j = k % matrix.width;
      columns[place] = k < length ? matrix.columns[entry] * matrix.width + j : 0;
      values[place] = k < length ? static_cast<Real>(matrix.block(entry)[line * matrix.width + j]) : 0;
      k += lanes();
    }
  }
};

}  // namespace lobatto::kernels
