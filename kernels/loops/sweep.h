// The inverse of a dense symmetric matrix with a unit diagonal, by Gauss-Jordan sweeps. With c the pivot's column, d
// the pivot and u = c less 1 at the pivot, a sweep is A -= u uᵀ / d. After all of them, A is 2 I - A⁻¹. A panel of
// sweeps is applied at once, so that the matrix is read seldom.
#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

constexpr int sweep_panel = 32;

struct Sweeps {
  static constexpr const char* header = "kernels/loops/sweep.h";
  static constexpr bool is_long = true;
  double* matrix;
  int size;
  double* panel;           ///< [sweep][row]: the vectors u
  double* inverse_pivots;  ///< of all rows
  int first;               ///< the panel's first pivot
  int count;               ///< its sweeps so far

  /// An entry, after those.
  LOBATTO_HD double swept(Index row, Index column) const {
    double value = matrix[row * size + column];
    LOBATTO_PARTLY_UNROLL
    for (Index s = 0; s < count; ++s)
      value -= panel[s * size + row] * panel[s * size + column] * inverse_pivots[first + s];
    return value;
  }
};

struct AddSweep : Sweeps {
  LOBATTO_HD void operator()(Index i) const {
    const int pivot = first + count;
    const double value = swept(pivot, i);
    panel[Index{count} * size + i] = i == pivot ? value - 1 : value;
    if (i == pivot) inverse_pivots[pivot] = 1 / value;
  }
};

struct ApplySweeps : Sweeps {
  LOBATTO_HD void operator()(Index i) const { matrix[i] = swept(i / size, i % size); }
};

/// Some rows of the inverse of the matrix that was scaled to a unit diagonal.
struct SweptInverse {
  static constexpr const char* header = "kernels/loops/sweep.h";
  const double* matrix;
  int size;
  int first_row;
  const double* scales;
  double* inverse;

  LOBATTO_HD void operator()(Index i) const {
    const Index row = first_row + i / size, column = i % size;
    inverse[i] = ((row == column ? 2 : 0) - matrix[row * size + column]) * (scales[row] * scales[column]);
  }
};

}  // namespace lobatto::kernels
