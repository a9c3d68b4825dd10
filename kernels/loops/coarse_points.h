// The choice of a coarse level's points, as an independent set of the graph of strong links.
#pragma once

#include "kernels/block_rows.h"
#include "kernels/loops/vector.h"

namespace lobatto::kernels {

struct CoarsePointsLoop {
  static constexpr const char* header = "kernels/loops/coarse_points.h";
  static constexpr bool is_long = true;
};

/// The bits of a link, which is an entry of the matrix.
constexpr unsigned char row_needs_column = 1, column_needs_row = 2;

/// A point's state is one of these, or else its priority, which lies between them.
constexpr double fine_point = -1, coarse_point = 1e30;

/// A point that no other needs is fine. Of the others, those that more need come first, if `counts_links`.
struct RankPoints : CoarsePointsLoop {
  MatrixView matrix;
  const unsigned char* links;
  bool counts_links;
  Index first_number;
  double* states;

  LOBATTO_HD void operator()(Index row) const {
    int needed = 0;
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) needed += links[k] & column_needs_row ? 1 : 0;
    states[row] = needed == 0 ? fine_point : (counts_links ? needed : 0) + (1 + noise(first_number + row)) / 2;
  }
};

/// The highest state among a point and its neighbours. A coarse one counts only for the points that need it.
LOBATTO_HD double highest_near(const MatrixView& matrix, const unsigned char* links, const double* states, Index row) {
  double highest = states[row];
  for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1] && highest != coarse_point; ++k) {
    const double state = states[matrix.columns[k]];
    const bool counts = (links[k] & (state == coarse_point ? row_needs_column : ~0)) != 0;
    highest = counts && state > highest ? state : highest;
  }
  return highest;
}

/// Passes the states on by one link.
struct SpreadStates : CoarsePointsLoop {
  MatrixView matrix;
  const unsigned char* links;
  const double* states;
  double* spread;

  LOBATTO_HD void operator()(Index row) const {
    if (spread[row] != coarse_point && spread[row] != fine_point)
      spread[row] = highest_near(matrix, links, states, row);
  }
};

/// One round: a point near a coarse one becomes fine, and one that is the highest near it becomes coarse.
struct DecidePoints : CoarsePointsLoop {
  MatrixView matrix;
  const unsigned char* links;
  const double* seen;  ///< the states, or what SpreadStates has made of them
  const double* states;
  double* next;

  LOBATTO_HD void operator()(Index row) const {
    double state = states[row];
    if (state != coarse_point && state != fine_point) {
      const double highest = highest_near(matrix, links, seen, row);
      state = highest == coarse_point ? fine_point : highest == state ? coarse_point : state;
    }
    next[row] = state;
  }
};

struct CountUndecided : CoarsePointsLoop {
  static constexpr int sums = 1;
  const double* states;
  LOBATTO_HD void operator()(Index row, double* count) const {
    count[0] += states[row] != coarse_point && states[row] != fine_point ? 1 : 0;
  }
};

/// The rule for a matrix with a 1 in each coarse point's row. Its columns are yet to be numbered.
struct CoarseRows : CoarsePointsLoop {
  const double* states;
  template <class Add>
  LOBATTO_HD void operator()(int row, const Add& add) const {
    if (states[row] == coarse_point) put(add(0), 1);
  }
};

struct NumberColumns : CoarsePointsLoop {
  int* columns;
  LOBATTO_HD void operator()(Index entry) const { columns[entry] = static_cast<int>(entry); }
};

}  // namespace lobatto::kernels
