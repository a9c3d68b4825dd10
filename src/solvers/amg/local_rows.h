#pragma once

#include <cstdint>
#include <vector>

#include "kernels/base.h"

namespace lobatto::amg {

/// Compressed rows on the host, in a rank's own numbers.
template <class Real>
struct LocalRows {
  std::vector<kernels::Index> offsets{0};
  std::vector<int> columns;
  std::vector<Real> values;

  int rows() const { return static_cast<int>(offsets.size()) - 1; }
  int length(int row) const { return static_cast<int>(offsets[row + 1] - offsets[row]); }
};

/// A rank's rows of a matrix, divided by who owns the columns.
template <class Real>
struct SplitRows {
  LocalRows<Real> own;
  LocalRows<Real> ghost;                    ///< the same rows; columns are places in `ghost_columns`
  std::vector<std::int64_t> ghost_columns;  ///< in global numbers, ascending
  std::vector<std::int64_t> column_starts;  ///< each rank's first column, then their number
};

}  // namespace lobatto::amg
