#include "model/sampling/lane_products.h"

namespace lobatto {
namespace {

/// One tile of the result, whose sums stay in registers.
template <int rows, int columns>
LOBATTO_HD void multiply_tile(const LaneProduct& p, const double* matrix, const Lanes* in, Lanes* out) {
  Lanes::Register sums[rows][columns] = {};
  for (std::size_t k = p.depth; k > 0; --k, matrix += p.matrix_depth_stride, in += p.columns) {
#pragma GCC unroll 8
    for (int row = 0; row < rows; ++row)
#pragma GCC unroll 3
      for (int column = 0; column < columns; ++column)
        sums[row][column] += matrix[row * p.matrix_row_stride] * in[column].lane;
  }
#pragma GCC unroll 8
  for (int row = 0; row < rows; ++row)
#pragma GCC unroll 3
    for (int column = 0; column < columns; ++column)
      out[row * p.out_row_stride + column * p.out_column_stride].lane = sums[row][column];
}

/// The rows from `first` on, in tiles of `rows` and then of fewer.
template <int rows, int columns>
LOBATTO_HD void multiply_strip(const LaneProduct& p, std::size_t first, const Lanes* in, Lanes* out) {
  for (; first + rows <= p.rows; first += rows)
    multiply_tile<rows, columns>(p, p.matrix + first * p.matrix_row_stride, in, out + first * p.out_row_stride);
  if constexpr (rows > 1) multiply_strip<rows / 2, columns>(p, first, in, out);
}

}  // namespace

LOBATTO_IN_LANES void multiply(const LaneProduct& product, const Lanes* in, Lanes* out) {
  const LaneProduct p = product;  // a copy, which the stores cannot change
  std::size_t column = 0;
  for (; column + 3 <= p.columns; column += 3)
    multiply_strip<4, 3>(p, 0, in + column, out + column * p.out_column_stride);
  for (; column < p.columns; ++column) multiply_strip<8, 1>(p, 0, in + column, out + column * p.out_column_stride);
}

}  // namespace lobatto
