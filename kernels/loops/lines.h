// Solves along lines of nodes. The matrix of a line is banded, and is kept as L D Lᵀ. Lines of like length form a group
// and are interleaved: the rows of a group are [node of the line][component][lane].
#pragma once

#include "kernels/block_rows.h"

namespace lobatto::kernels {

struct LineLoop {
  static constexpr const char* header = "kernels/loops/lines.h";
  static constexpr bool is_long = true;
};

constexpr int line_lanes = 16;

struct LineGroup {
  Index first_entry;  ///< of L, whose entries are [row of the line][step back from the diagonal, less 1][lane]
  int first_row;
  int length;  ///< the rows of a line. Shorter lines are padded with rows of 0
  int band;    ///< the entries of L in a row
};

/// Where the nodes are on their lines.
struct LinePlaces {
  const int* row_of_node;      ///< of its first component
  const int* node_of_row;      ///< [row / line_lanes / components][lane]; -1 in padding, and for another rank's node
  const unsigned char* reach;  ///< [node]: how many nodes before it on its line it may be coupled to
  int components;

  LOBATTO_HD int node_before(int node, int steps) const {
    const int row = row_of_node[node];
    return node_of_row[(row / line_lanes / components - steps) * line_lanes + row % line_lanes];
  }
};

/// The rule for the pattern of the lines' lower triangles.
struct LinePattern : LineLoop {
  LinePlaces places;

  template <class Add>
  LOBATTO_HD void operator()(int node, const Add& add) const {
    for (int last = -1;;) {
      int least = -1;
      for (int steps = 0; steps <= places.reach[node]; ++steps) {
        const int other = places.node_before(node, steps);
        if (other > last && (least < 0 || other < least)) least = other;
      }
      if (least < 0) return;
      add(last = least);
    }
  }
};

/// From that pattern's blocks to [row][step back from the diagonal].
struct BlocksToBands : LineLoop {
  LinePlaces places;
  MatrixView blocks;
  double* bands;
  int width;

  LOBATTO_HD void operator()(Index node) const {
    const int n = places.components;
    for (int steps = 0; steps <= places.reach[node]; ++steps) {
      const Index entry = blocks.find(node, places.node_before(static_cast<int>(node), steps));
      for (int i = 0; i < n && entry >= 0; ++i)
        for (int j = 0; j < n; ++j)
          if (const int back = steps * n + i - j; back >= 0)
            bands[(Index{places.row_of_node[node]} + i * line_lanes) * width + back] = blocks.block(entry)[i * n + j];
    }
  }
};

/// Factorises line i in `bands`, and keeps the result. Its sum counts the rows whose pivot is positive and finite.
template <class Real>
struct FactoriseLines : LineLoop {
  static constexpr int sums = 1;
  const LineGroup* groups;
  double* bands;
  int width;
  Real* lower;
  Real* inverse_pivots;

  /// Leaves the pivot in row[0], and L after it. The row before is `line_lanes * width` numbers back.
  LOBATTO_HD void eliminate(double* row, int band) const {
    const double diagonal = row[0];
    for (int k = band; k >= 1; --k) {
      const double* other = row - Index{k} * line_lanes * width;
      for (int m = k + 1; m <= band; ++m) row[k] -= row[m] * other[m - k];
    }
    for (int k = 1; k <= band; ++k) {
      const double pivot = row[-Index{k} * line_lanes * width];
      const double factor = pivot > 0 ? row[k] / pivot : 0;
      row[0] -= factor * row[k];
      row[k] = factor;
    }
    // A line that bends back on itself has couplings outside its band, and may be indefinite without them.
    if (row[0] > 1e-13 * diagonal) return;
    row[0] = diagonal;
    for (int k = 1; k <= band; ++k) row[k] = 0;
  }

  LOBATTO_HD void operator()(Index i, double* sound) const {
    const LineGroup group = groups[i / line_lanes];
    const int lane = static_cast<int>(i % line_lanes);
    for (int r = 0; r < group.length; ++r) {
      const Index place = group.first_row + Index{r} * line_lanes + lane;
      double* row = bands + place * width;
      eliminate(row, r < group.band ? r : group.band);
      for (int k = 0; k < group.band; ++k)
        lower[group.first_entry + (Index{r} * group.band + k) * line_lanes + lane] = static_cast<Real>(row[k + 1]);
      const Real inverse = row[0] > 0 ? static_cast<Real>(1 / row[0]) : 0;
      inverse_pivots[place] = inverse;
      // NOLINTNEXTLINE(misc-redundant-expression): infinity less itself is not 0
      sound[0] += inverse > 0 && inverse - inverse == 0 ? 1 : 0;
    }
  }
};

/// Solves `lanes` lines of a group in place: one for a GPU's thread, and all for a CPU's SIMD.
template <class Real, int lanes>
struct SolveLines : LineLoop {
  const LineGroup* groups;
  const Real* lower;
  const Real* inverse_pivots;
  Real* rows;

  /// Row r, times its `scale` if there is one, less the rows `sign` k from it times their entries, for k up to `count`.
  static LOBATTO_HD void substitute(Real* row, const Real* scale, const Real* entries, Index stride, int sign,
                                    int count) {
    Real sums[lanes];
    for (int lane = 0; lane < lanes; ++lane) sums[lane] = scale ? scale[lane] * row[lane] : row[lane];
    for (int k = count; k >= 1; --k)  // the nearest row has been written last, so it is read last
      for (int lane = 0; lane < lanes; ++lane)
        sums[lane] -= entries[k * stride - line_lanes + lane] * row[sign * k * line_lanes + lane];
    for (int lane = 0; lane < lanes; ++lane) row[lane] = sums[lane];
  }

  LOBATTO_HD void operator()(Index i) const {
    const LineGroup group = groups[i * lanes / line_lanes];
    const int lane = static_cast<int>(i * lanes % line_lanes), band = group.band;
    const auto place = [&](int r) LOBATTO_INLINE { return group.first_row + Index{r} * line_lanes + lane; };
    const auto entries = [&](int r)
                             LOBATTO_INLINE { return lower + group.first_entry + Index{r} * band * line_lanes + lane; };
    for (int r = 1; r < group.length; ++r)
      substitute(rows + place(r), nullptr, entries(r), line_lanes, -1, r < band ? r : band);
    for (int r = group.length - 1, after = 0; r >= 0; --r, ++after)
      substitute(rows + place(r), inverse_pivots + place(r), entries(r), Index{band + 1} * line_lanes, 1,
                 after < band ? after : band);
  }
};

/// Puts b - product, or b if there is no product, on the lines. The loop is over nodes.
template <class Real>
struct OntoLines : LineLoop {
  Real* rows;
  const int* row_of_node;
  int components;
  const Real* b;
  const Real* product;

  LOBATTO_HD void operator()(Index node) const {
    for (int c = 0; c < components; ++c) {
      const Index i = node * components + c;
      rows[row_of_node[node] + c * line_lanes] = product ? b[i] - product[i] : b[i];
    }
  }
};

/// As ChebyshevStep in kernels/loops/smoothing.h, with the correction on the lines. Without x, it is the step alone.
template <class Real>
struct StepFromLines : LineLoop {
  Real* previous;
  const Real* x;
  const Real* rows;
  const int* row_of_node;
  int components;
  Real momentum;
  Real step;
  bool reads_previous;

  LOBATTO_HD void operator()(Index node) const {
    for (int c = 0; c < components; ++c) {
      const Index i = node * components + c;
      const Real now = x ? x[i] : 0;
      previous[i] =
          now + momentum * (reads_previous ? now - previous[i] : now) + step * rows[row_of_node[node] + c * line_lanes];
    }
  }
};

/// Multiplies noise by the roots of the pivots, so that a soft part has as much of its D⁻¹-norm as a stiff one.
template <class Real>
struct WeighByPivots : LineLoop {
  Real* noise;
  const Real* inverse_pivots;
  const int* row_of_node;
  int components;

  LOBATTO_HD void operator()(Index node) const {
    double sum = 0;
    for (int c = 0; c < components; ++c) sum += inverse_pivots[row_of_node[node] + c * line_lanes];
    for (int c = 0; c < components; ++c) noise[node * components + c] *= static_cast<Real>(1 / sqrt(sum));
  }
};

}  // namespace lobatto::kernels
