// Smoothing with the blocks that couple the n components of each node. An inverse block is stored by its upper
// triangle, and i counts nodes.
#pragma once

#include "kernels/small_algebra.h"

namespace lobatto::kernels {

struct PointBlockLoop {
  static constexpr const char* header = "kernels/loops/point_blocks.h";
};

/// Inverts the symmetric part of blocks of size 2 or 3, within the range of a projector P if there are `nodes`. Its sum
/// counts those that are not positive definite and finite.
template <class Real>
struct InvertBlocks : PointBlockLoop {
  static constexpr bool is_long = true;
  static constexpr int sums = 1;
  Real* inverses;
  const double* blocks;  ///< [node][row][column]
  int n;
  const int* nodes;  ///< null for all
  const double* projectors;

  using Rows = Vector3<Vector3<double>>;

  /// With the identity beyond n.
  LOBATTO_HD Rows padded(const double* block, double factor) const {
    Rows rows;
    LOBATTO_UNROLL
    for (int k = 0; k < 9; ++k) {
      const int r = k / 3, c = k % 3;
      rows[r][c] = r < n && c < n ? factor * (block[r * n + c] + block[c * n + r]) / 2 : r == c;
    }
    return rows;
  }

  /// P M P + rest (I - P)
  static LOBATTO_HD Rows within(const Rows& p, const Rows& m, double rest) {
    Rows rows;
    LOBATTO_UNROLL
    for (int r = 0; r < 3; ++r) {
      const Vector3<double> image{{dot(m[0], p[r]), dot(m[1], p[r]), dot(m[2], p[r])}};
      LOBATTO_UNROLL
      for (int c = 0; c < 3; ++c) rows[r][c] = dot(image, p[c]) + rest * ((r == c) - p[r][c]);
    }
    return rows;
  }

  LOBATTO_HD void operator()(Index i, double* faults) const {
    const Index node = nodes ? nodes[i] : i;
    const double* block = blocks + node * n * n;
    const double size = block[0];
    Rows m = padded(block, 1 / size);
    if (nodes) m = within(padded(projectors + i * n * n, 1), m, 1);
    Rows cofactors{{cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])}};
    const double determinant = dot(m[0], cofactors[0]);
    const Real reach = static_cast<Real>((cofactors[0][0] + cofactors[1][1] + cofactors[2][2]) / determinant / size);
    // NOLINTNEXTLINE(misc-redundant-expression): infinity less itself is not 0
    faults[0] += size > 0 && cofactors[2][2] > 0 && determinant > 0 && reach > 0 && reach - reach == 0 ? 0 : 1;
    if (nodes) cofactors = within(padded(projectors + i * n * n, 1), cofactors, 0);
    LOBATTO_UNROLL
    for (int k = 0; k < 9; ++k)
      if (k / 3 <= k % 3 && k % 3 < n)
        inverses[node * symmetric_size(n) + symmetric_index(n, k / 3, k % 3)] =
            static_cast<Real>(cofactors[k / 3][k % 3] / determinant / size);
  }
};

template <int n, class Real>
LOBATTO_HD Real block_row_times(const Real* inverse, int row, const Real* vector) {
  Real sum = 0;
  LOBATTO_UNROLL
  for (int c = 0; c < n; ++c) sum += inverse[symmetric_index(n, row, c)] * vector[c];
  return sum;
}

/// x = factor D⁻¹ b
template <class Real, int n>
struct BlockPrecondition : PointBlockLoop {
  Real* x;
  Real factor;
  const Real* inverses;
  const Real* b;

  LOBATTO_HD void operator()(Index i) const {
    Real next[n];
    LOBATTO_UNROLL
    for (int c = 0; c < n; ++c) next[c] = factor * block_row_times<n>(inverses + i * symmetric_size(n), c, b + i * n);
    LOBATTO_UNROLL
    for (int c = 0; c < n; ++c) x[i * n + c] = next[c];
  }
};

/// As ChebyshevStep in kernels/loops/smoothing.h.
template <class Real, int n>
struct BlockChebyshevStep : PointBlockLoop {
  Real* previous;
  const Real* x;
  const Real* product;
  const Real* b;
  const Real* inverses;
  Real momentum;
  Real step;
  bool reads_previous;

  LOBATTO_HD void operator()(Index i) const {
    Real residual[n], next[n];
    LOBATTO_UNROLL
    for (int c = 0; c < n; ++c) residual[c] = b[i * n + c] - product[i * n + c];
    LOBATTO_UNROLL
    for (int c = 0; c < n; ++c) {
      const Real now = x[i * n + c];
      next[c] = now + momentum * (reads_previous ? now - previous[i * n + c] : now) +
                step * block_row_times<n>(inverses + i * symmetric_size(n), c, residual);
    }
    LOBATTO_UNROLL
    for (int c = 0; c < n; ++c) previous[i * n + c] = next[c];
  }
};

/// Weighs noise so that each node has about the same share of its D⁻¹-norm. It serves blocks of size 1 too.
template <class Real>
struct WeighByBlocks : PointBlockLoop {
  static constexpr bool is_long = true;
  Real* noise;
  const Real* inverses;
  int n;

  LOBATTO_HD void operator()(Index i) const {
    double trace = 0;
    for (int c = 0; c < n; ++c) trace += inverses[i * symmetric_size(n) + symmetric_index(n, c, c)];
    for (int c = 0; c < n; ++c) noise[i * n + c] *= trace > 0 ? static_cast<Real>(1 / sqrt(trace)) : 0;
  }
};

}  // namespace lobatto::kernels
