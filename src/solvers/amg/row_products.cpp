#include "solvers/amg/row_products.h"

#include "backends/vectorised.h"

namespace lobatto::amg {
namespace {

/// Each value of a block has a sum of its own, so the compiler can vectorise, and no addition waits for another.
template <int height, int width, class Real>
LOBATTO_VECTORISED void multiply_blocks(kernels::BlockRows<const Real> matrix, const Real* in,
                                        kernels::ProductUse<Real> use) {
  for (Index row = 0; row < matrix.rows; ++row) {
    Real sums[height][width] = {};
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
      const Real* block = matrix.values + k * height * width;
      const Real* x = in + Index{matrix.columns[k]} * width;
      LOBATTO_UNROLL
      for (int i = 0; i < height * width; ++i) sums[i / width][i % width] += block[i] * x[i % width];
    }
    LOBATTO_UNROLL
    for (int i = 0; i < height; ++i) {
      Real sum = 0;
      LOBATTO_UNROLL
      for (int j = 0; j < width; ++j) sum += sums[i][j];
      use.store(row * height + i, sum);
    }
  }
}

template <class Real>
void multiply_scalars(kernels::BlockRows<const Real> matrix, const Real* in, kernels::ProductUse<Real> use) {
  for (Index row = 0; row < matrix.rows; ++row) {
    Real even = 0, odd = 0;  // two chains hide the latency of an addition
    Index k = matrix.offsets[row];
    const Index end = matrix.offsets[row + 1];
    for (; k + 1 < end; k += 2) {
      even += matrix.values[k] * in[matrix.columns[k]];
      odd += matrix.values[k + 1] * in[matrix.columns[k + 1]];
    }
    use.store(row, k < end ? even + odd + matrix.values[k] * in[matrix.columns[k]] : even + odd);
  }
}

}  // namespace

template <class Real>
void multiply_rows(Device& device, const kernels::BlockRows<const Real>& matrix, const Real* in,
                   const kernels::ProductUse<Real>& use) {
  switch (device.is_host() ? 10 * matrix.height + matrix.width : 0) {
    case 11: return multiply_scalars(matrix, in, use);
    case 22: return multiply_blocks<2, 2>(matrix, in, use);
    case 33: return multiply_blocks<3, 3>(matrix, in, use);
    case 36: return multiply_blocks<3, 6>(matrix, in, use);
    case 63: return multiply_blocks<6, 3>(matrix, in, use);
    case 66: return multiply_blocks<6, 6>(matrix, in, use);
    default: return device.for_each(Index{matrix.rows} * matrix.height, kernels::RowProduct<Real>{matrix, in, use});
  }
}

template void multiply_rows(Device&, const kernels::BlockRows<const double>&, const double*,
                            const kernels::ProductUse<double>&);
template void multiply_rows(Device&, const kernels::BlockRows<const float>&, const float*,
                            const kernels::ProductUse<float>&);

}  // namespace lobatto::amg
