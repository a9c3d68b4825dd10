// NVIDIA's FP64 matrix instruction.
#pragma once

#include "kernels/gpu/launch.h"

namespace lobatto::kernels {

/// A number of each of a thread's two cells.
struct TwoCells {
  using Number = double;
  double at[2];
};

/// (low, high) += left right, for a whole warp of 32: 16 x 8 numbers from 16 x 4 and 4 x 8. Thread 4 g + t has rows g
/// and g + 8: their column t of `left`, and their columns 2 t and 2 t + 1 of the sum. Of `right` it has row t, column
/// g.
LOBATTO_HD void multiply_in_warp(const TwoCells& left, double right, TwoCells& low, TwoCells& high) {
#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+d"(low.at[0]), "+d"(high.at[0]), "+d"(low.at[1]), "+d"(high.at[1])
      : "d"(left.at[0]), "d"(left.at[1]), "d"(right));
#elif defined(__CUDACC_RTC__)
  LOBATTO_UNROLL
  for (int i = 0; i < 2; ++i)
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(low.at[i]), "+d"(high.at[i])
        : "d"(left.at[i]), "d"(right));
#else
  // The same spelled out, so that its users are tested without a card. All warps of the block must call it alike.
  __shared__ double given[3][256];
  const int thread = thread_index();
  given[0][thread] = left.at[0];
  given[1][thread] = left.at[1];
  given[2][thread] = right;
  barrier();
  const double* column = given[2] + thread / 32 * 32 + thread % 4 * 8;
  for (int i = 0; i < 2; ++i)
    for (int k = 0; k < 4; ++k) {
      low.at[i] += given[i][thread / 4 * 4 + k] * column[k];
      high.at[i] += given[i][thread / 4 * 4 + k] * column[4 + k];
    }
  barrier();
#endif
}

}  // namespace lobatto::kernels
