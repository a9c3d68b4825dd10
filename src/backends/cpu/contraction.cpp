#include "backends/cpu/contraction.h"

#include <cstddef>

#include "backends/vectorised.h"
#include "kernels/base.h"

namespace lobatto {
namespace {

/// `rows` rows of the product at once, for two registers' worth of lanes.
template <int rows, class Real>
LOBATTO_HD void multiply_rows(const Real* matrix, int columns, std::ptrdiff_t stride, const Real* in, Real* out,
                              bool add) {
  using Register [[gnu::vector_size(32), gnu::aligned(sizeof(Real)), gnu::may_alias]] = Real;
  Register sums[rows][2] = {};
  for (int column = 0; column < columns; ++column) {
    const auto* source = reinterpret_cast<const Register*>(in + column * stride);
    for (int row = 0; row < rows; ++row)
      for (int half = 0; half < 2; ++half) sums[row][half] += matrix[row * columns + column] * source[half];
  }
  for (int row = 0; row < rows; ++row) {
    auto* target = reinterpret_cast<Register*>(out + row * stride);
    for (int half = 0; half < 2; ++half) target[half] = add ? target[half] + sums[row][half] : sums[row][half];
  }
}

template <class Real>
LOBATTO_HD void contract_blocked(const LineMatrix<Real>& matrix, int outer, std::ptrdiff_t inner, const Real* in,
                                 Real* out, bool add) {
  const int columns = matrix.columns;
  for (int o = 0; o < outer; ++o, in += columns * inner, out += matrix.rows * inner)
    for (std::ptrdiff_t i = 0; i < inner; i += vectorised_lanes<Real>)
      for (int row = 0; row < matrix.rows; row += 4) {
        const Real* entries = matrix.entries.data() + static_cast<std::ptrdiff_t>(row) * columns;
        Real* target = out + row * inner + i;
        switch (matrix.rows - row) {
          case 1: multiply_rows<1>(entries, columns, inner, in + i, target, add); break;
          case 2: multiply_rows<2>(entries, columns, inner, in + i, target, add); break;
          case 3: multiply_rows<3>(entries, columns, inner, in + i, target, add); break;
          default: multiply_rows<4>(entries, columns, inner, in + i, target, add);
        }
      }
}

}  // namespace

template <class Real>
void contract_plainly(const LineMatrix<Real>& matrix, int outer, int inner, const Real* in, Real* out, bool add) {
  for (int o = 0; o < outer; ++o)
    for (int row = 0; row < matrix.rows; ++row)
      for (int i = 0; i < inner; ++i) {
        Real sum = 0;
        for (int column = 0; column < matrix.columns; ++column)
          sum += matrix.entries[row * matrix.columns + column] * in[(o * matrix.columns + column) * inner + i];
        Real& target = out[(o * matrix.rows + row) * inner + i];
        target = add ? target + sum : sum;
      }
}

template void contract_plainly(const LineMatrix<double>&, int, int, const double*, double*, bool);
template void contract_plainly(const LineMatrix<float>&, int, int, const float*, float*, bool);

LOBATTO_VECTORISED void contract_vectorised(const LineMatrix<double>& matrix, int outer, int inner, const double* in,
                                            double* out, bool add) {
  contract_blocked(matrix, outer, inner, in, out, add);
}

LOBATTO_VECTORISED void contract_vectorised(const LineMatrix<float>& matrix, int outer, int inner, const float* in,
                                            float* out, bool add) {
  contract_blocked(matrix, outer, inner, in, out, add);
}

}  // namespace lobatto
