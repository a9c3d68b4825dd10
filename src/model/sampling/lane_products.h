#pragma once

#include <cstddef>

#include "basis/lanes.h"

namespace lobatto {

/// out[row][column] = the sum over k of matrix[row][k] in[k][column], where the matrix is the same in all lanes.
struct LaneProduct {
  const double* matrix = nullptr;
  std::size_t rows = 0, depth = 0, columns = 0;
  std::size_t matrix_row_stride = 0, matrix_depth_stride = 0;
  std::size_t out_row_stride = 0, out_column_stride = 0;
};

void multiply(const LaneProduct& product, const Lanes* in, Lanes* out);

}  // namespace lobatto
