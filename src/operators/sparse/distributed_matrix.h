#pragma once

#include <compare>
#include <span>
#include <vector>

#include "base/communicator.h"
#include "operators/sparse/block_matrix.h"

namespace lobatto {

/// An entry of a distributed vector, by its owner and its index there.
struct OwnedEntry {
  int rank = 0;
  int index = 0;

  auto operator<=>(const OwnedEntry&) const = default;
};

/// A rank's rows of a distributed matrix. Its columns are those that it owns, and then the `ghosts`. Nothing has a
/// global number, so no size is too large for an int. The functions below are collective. They work on the device, and
/// only the rows that another rank needs pass through the host.
struct DistributedMatrix {
  BlockMatrix local;
  std::vector<OwnedEntry> ghosts;  ///< distinct, in any order
  Communicator communicator;

  Device& device() const { return local.device(); }
  int rows() const { return local.shape.rows; }
  int own_columns() const { return local.shape.columns - static_cast<int>(ghosts.size()); }
  /// Each local column's owner.
  std::vector<OwnedEntry> column_owners() const;
};

/// Blocks of a rank's rows, on the host, in any order. Several may have the same place.
struct LooseBlocks {
  struct Place {
    int row;
    OwnedEntry column;
  };
  std::vector<Place> places;
  std::vector<double> values;
};

/// These two do not communicate.
LooseBlocks loose_blocks(const DistributedMatrix& matrix);
DistributedMatrix sum_of(const DistributedMatrix& matrix, const LooseBlocks& blocks);

/// Its columns start with those of `right`.
DistributedMatrix product(const DistributedMatrix& left, const DistributedMatrix& right);
DistributedMatrix transposed(const DistributedMatrix& matrix);

/// From a matrix whose last rows are shares of other ranks' rows, the `owners`. Shares are added by ascending rank.
DistributedMatrix sum_shared_rows(DistributedMatrix shares, std::span<const OwnedEntry> owners);

/// The same matrix, where each run of so many ranks has left its rows, or its columns, to the first of them.
DistributedMatrix gathered(DistributedMatrix matrix, int row_stride, int column_stride);

}  // namespace lobatto
