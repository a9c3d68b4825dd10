// Classical algebraic multigrid for a symmetric scalar matrix. The interpolation is "extended+e", as a product of two
// matrices (Li, Sjögreen and Yang, SIAM J. Sci. Comput. 43, 2021).
#pragma once

#include "kernels/loops/coarse_points.h"

namespace lobatto::kernels {

struct ClassicalLoop {
  static constexpr const char* header = "kernels/loops/classical.h";
  static constexpr bool is_long = true;
};

/// A point needs the columns whose entries lie below its bound. It needs none if its diagonal dominates.
struct StrengthBounds : ClassicalLoop {
  MatrixView matrix;
  double threshold;
  double max_row_sum;
  double* bounds;

  LOBATTO_HD void operator()(Index row) const {
    double diagonal = 0, sum = 0, least = 0;
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
      sum += matrix.values[k];
      least = smaller(least, matrix.values[k]);
      if (matrix.columns[k] == row) diagonal = matrix.values[k];
    }
    bounds[row] = least < 0 && fabs(sum) <= max_row_sum * diagonal ? threshold * least : -1e300;
  }
};

struct ClassicalLinks : ClassicalLoop {
  MatrixView matrix;
  const double* bounds;
  unsigned char* links;

  LOBATTO_HD void operator()(int row, Index entry) const {
    const double value = matrix.values[entry];
    links[entry] =
        (value < bounds[row] ? row_needs_column : 0) | (value < bounds[matrix.columns[entry]] ? column_needs_row : 0);
  }
};

/// A matrix whose points have been split into coarse and fine ones.
struct SplitPoints {
  MatrixView matrix;
  const unsigned char* links;
  const double* states;

  LOBATTO_HD bool is_coarse(int point) const { return states[point] == coarse_point; }
  LOBATTO_HD bool is_strong(Index entry) const { return (links[entry] & row_needs_column) != 0; }
};

/// With beta the sum of a point's strong links to coarse points, and mu the mean of those to fine ones:
/// 1 / (beta + mu), and the share mu / (beta + mu) of a link to this point that goes to the other end's diagonal.
struct SharesOfPoint : ClassicalLoop {
  SplitPoints points;
  double* shares;

  LOBATTO_HD void operator()(Index row) const {
    const MatrixView& matrix = points.matrix;
    double beta = 0, to_fine = 0, count = 0;
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
      if (!points.is_strong(k)) continue;
      const bool is_coarse = points.is_coarse(matrix.columns[k]);
      beta += is_coarse ? matrix.values[k] : 0;
      to_fine += is_coarse ? 0 : matrix.values[k];
      count += is_coarse ? 0 : 1;
    }
    const double mu = to_fine / larger(count, 1.0);
    shares[2 * row] = beta < 0 ? 1 / (beta + mu) : 0;
    shares[2 * row + 1] = beta < 0 ? mu / (beta + mu) : 1;
  }
};

/// The rule for the left factor, which passes a fine point's links on to the fine points that it needs.
struct ThroughFinePoints : ClassicalLoop {
  SplitPoints points;
  const double* shares;

  template <class Add>
  LOBATTO_HD void operator()(int row, const Add& add) const {
    if (points.is_coarse(row)) return put(add(row), 1);
    const MatrixView& matrix = points.matrix;
    double pivot = 0, diagonal = 0;
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
      const int column = matrix.columns[k];
      if (column == row) diagonal = matrix.values[k];
      pivot += matrix.values[k] * (!points.is_strong(k) ? 1 : points.is_coarse(column) ? 0 : shares[2LL * column + 1]);
    }
    if (!(pivot > 1e-12 * diagonal)) pivot = diagonal;  // weak links can outweigh it where others are positive
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
      const int column = matrix.columns[k];
      if (column == row) put(add(row), -1 / pivot);
      if (points.is_strong(k) && !points.is_coarse(column) && shares[2LL * column] != 0)
        put(add(column), -matrix.values[k] * shares[2LL * column] / pivot);
    }
  }
};

/// The rule for the right factor: the links to the coarse points that a point needs.
struct ToCoarsePoints : ClassicalLoop {
  SplitPoints points;

  template <class Add>
  LOBATTO_HD void operator()(int row, const Add& add) const {
    if (points.is_coarse(row)) return put(add(row), 1);
    const MatrixView& matrix = points.matrix;
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
      if (points.is_strong(k) && points.is_coarse(matrix.columns[k])) put(add(matrix.columns[k]), matrix.values[k]);
  }
};

/// The rule that keeps each row's largest entries, and its sum.
struct LargestEntries : ClassicalLoop {
  static constexpr int most = 8;
  MatrixView matrix;
  int count;

  /// Noise decides between equal entries, so that rounding does not.
  LOBATTO_HD double size_of(Index entry) const { return fabs(matrix.values[entry]) * (1 + 1e-6 * noise(entry)); }

  template <class Add>
  LOBATTO_HD void operator()(int row, const Add& add) const {
    double largest[most] = {}, sum = 0, kept = 0;
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
      sum += matrix.values[k];
      double size = size_of(k);
      LOBATTO_UNROLL
      for (double& place : largest) {
        const double higher = larger(place, size);
        size = smaller(place, size);
        place = higher;
      }
    }
    double bound = 0;
    LOBATTO_UNROLL
    for (int i = 0; i < most; ++i) bound = i < count ? largest[i] : bound;
    bound *= 1 - 1e-14;
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
      kept += size_of(k) > bound ? matrix.values[k] : 0;
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
      if (size_of(k) > bound) put(add(matrix.columns[k]), matrix.values[k] * (sum / kept));
  }
};

}  // namespace lobatto::kernels
