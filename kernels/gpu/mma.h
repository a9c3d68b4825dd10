// The vendors' FP64 matrix instructions, in one form.
//
// A warp has 16 cells, and each of its threads has a quarter of the numbers of some of them. multiply() takes four
// numbers of each cell, one from each quarter, through a matrix of which each thread gives one entry. It adds result
// 4 f + quarter to that thread's sums[f * stride]. So what one product gives is laid out as the next one needs it.
#pragma once

#include "kernels/gpu/launch.h"

namespace lobatto::kernels {

/// A number of each of a thread's cells.
template <int cells>
struct CellNumbers {
  using Number = double;
  double at[cells];
};

/// mma.sync: 16 x 8 numbers from 16 x 4 and 4 x 8, with the cells as the rows. Thread 4 g + t has rows g and g + 8:
/// their column t on the left, and their columns 2 t and 2 t + 1 of the sum. On the right it has row t, column g.
struct NvidiaMatrixCores {
  static constexpr int lanes = 32, thread_cells = 2, fours = 2;
  static constexpr bool pads_cells = false;
  using Numbers = CellNumbers<thread_cells>;

  static LOBATTO_HD int quarter() { return threadIdx.x % 4; }
  static LOBATTO_HD int cell(int i) { return threadIdx.x % lanes / 4 + 8 * i; }

  template <int stride>
  static LOBATTO_HD void multiply(const Numbers& left, double right, Numbers* sums) {
    Numbers& low = sums[0];
    Numbers& high = sums[stride];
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
};

#ifndef __CUDACC_RTC__
/// V_MFMA_F64_16X16X4 of CDNA 2 and 3: 16 x 16 numbers from 16 x 4 and 4 x 16, with the cells as the columns. Lane
/// 16 k + j has row j, column k on the left; row k, column j on the right; and rows k, k + 4, k + 8 and k + 12 of
/// column j of the sum.
struct AmdMatrixCores {
  static constexpr int lanes = 64, thread_cells = 1, fours = 4;
  /// Neighbouring lanes read different cells, so an even stride would put them in the same banks of shared memory.
  static constexpr bool pads_cells = true;
  using Numbers = CellNumbers<thread_cells>;

  static LOBATTO_HD int quarter() { return threadIdx.x % lanes / 16; }
  static LOBATTO_HD int cell(int /*i*/) { return threadIdx.x % 16; }

  template <int stride>
  static LOBATTO_HD void multiply(const Numbers& right, double left, Numbers* sums) {
    using Four = double __attribute__((vector_size(32)));
    Four sum = {sums[0].at[0], sums[stride].at[0], sums[2 * stride].at[0], sums[3 * stride].at[0]};
    sum = __builtin_amdgcn_mfma_f64_16x16x4f64(left, right.at[0], sum, 0, 0, 0);
    LOBATTO_UNROLL
    for (int f = 0; f < fours; ++f) sums[f * stride].at[0] = sum[f];
  }
};
#endif

}  // namespace lobatto::kernels
