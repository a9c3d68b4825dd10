#pragma once

#include <compare>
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

/// An entry of a distributed vector, by its owner and its index there.
struct OwnedEntry {
  int rank = 0;
  int index = 0;

  auto operator<=>(const OwnedEntry&) const = default;
};

/// A rank's rows of a matrix, divided by who owns the columns.
template <class Real>
struct SplitRows {
  LocalRows<Real> own;
  LocalRows<Real> ghost;           ///< the same rows; columns are indices in `ghosts`
  std::vector<OwnedEntry> ghosts;  ///< ascending
};

}  // namespace lobatto::amg
