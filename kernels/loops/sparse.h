// Matrix products for the algebraic multigrid, a row at a time. kernels/gpu/sparse.h has their tuned forms.
#pragma once

#include "kernels/block_rows.h"

namespace lobatto::kernels {

/// What becomes of a product: out = scale (weight product + previous + source_weight source), entry by entry.
/// Null vectors are left out. That covers a smoother's step, a residual and both transfers, each in one pass.
template <class Real>
struct ProductUse {
  Real* out = nullptr;
  Real weight = 1;
  const Real* previous = nullptr;  ///< may be `out`
  const Real* source = nullptr;
  Real source_weight = 1;
  const Real* scale = nullptr;

  LOBATTO_HD Real rest(Index row) const {
    return (previous ? previous[row] : Real(0)) + (source ? source_weight * source[row] : Real(0));
  }
  LOBATTO_HD Real factor(Index row) const { return scale ? scale[row] : Real(1); }
  LOBATTO_HD void store(Index row, Real product) const { out[row] = factor(row) * (weight * product + rest(row)); }
};

/// One scalar row of a matrix, times a vector.
template <class Real>
LOBATTO_HD Real row_times(const BlockRows<const Real>& matrix, Index scalar_row, const Real* in) {
  const Index row = scalar_row / matrix.height, line = scalar_row % matrix.height;
  Real sum = 0;
  for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
    for (int j = 0; j < matrix.width; ++j)
      sum += matrix.block(k)[line * matrix.width + j] * in[Index{matrix.columns[k]} * matrix.width + j];
  return sum;
}

template <class Real>
struct RowProduct {
  static constexpr const char* header = "kernels/loops/sparse.h";
  static constexpr bool is_long = true;
  BlockRows<const Real> matrix;
  const Real* in;
  ProductUse<Real> use;

  LOBATTO_HD void operator()(Index row) const { use.store(row, row_times(matrix, row, in)); }
};

/// Completes a product with the columns of other ranks. Row i of `matrix` belongs to row rows[i].
template <class Real>
struct AddGhostProduct {
  static constexpr const char* header = "kernels/loops/sparse.h";
  static constexpr bool is_long = true;
  BlockRows<const Real> matrix;
  const int* rows;
  const Real* ghosts;
  ProductUse<Real> use;

  LOBATTO_HD void operator()(Index i) const {
    const Index row = Index{rows[i / matrix.height]} * matrix.height + i % matrix.height;
    use.out[row] += use.factor(row) * use.weight * row_times(matrix, i, ghosts);
  }
};

/// This rank's rows of an inverse that is dense in some rows and columns, and diagonal in the others.
template <class Real>
struct InverseProduct {
  static constexpr const char* header = "kernels/loops/sparse.h";
  int dense_rows;
  int diagonal_rows;
  int columns;
  const int* rows;         ///< the dense ones, then the diagonal ones
  const double* dense;     ///< [row][column]
  const double* diagonal;  ///< [row]
  const Real* dense_in;
  const int* indices;  ///< of the columns in dense_in
  const Real* in;
  Real* out;

  /// The terms of columns first, first + step and so on.
  LOBATTO_HD double partial_sum(int row, int first, int step) const {
    constexpr int batch = 8;
    const double* entries = dense + static_cast<Index>(row) * columns;
    double sums[batch] = {};
    for (int column = first; column < columns; column += batch * step) {
      LOBATTO_UNROLL
      for (int k = 0; k < batch; ++k)
        if (const int j = column + k * step; j < columns) sums[k] += entries[j] * dense_in[indices[j]];
    }
    LOBATTO_UNROLL
    for (int k = 1; k < batch; ++k) sums[0] += sums[k];
    return sums[0];
  }

  LOBATTO_HD void operator()(Index i) const {
    const double value =
        i < dense_rows ? partial_sum(static_cast<int>(i), 0, 1) : diagonal[i - dense_rows] * in[rows[i]];
    out[rows[i]] = static_cast<Real>(value);
  }
};

}  // namespace lobatto::kernels
