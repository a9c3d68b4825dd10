#pragma once

#include <vector>

#include "base/exchange.h"
#include "operators/sparse/distributed_matrix.h"

namespace lobatto {

/// Fetches data of a matrix's ghost columns from their owners, through the host: for set-up, not for iterations.
/// Everything is collective.
class GhostColumns {
 public:
  explicit GhostColumns(const DistributedMatrix& matrix);

  /// `values` has `width` numbers for each local column. Those of the ghosts are overwritten.
  void fill(Array<double>& values, int width = 1) const;

  /// The same, for values of the own columns alone.
  Array<double> extended(const Array<double>& own, int width) const;

 private:
  Communicator communicator_;
  int own_columns_;
  int columns_;
  Mail<int> wanted_;  ///< the ghosts' places among the ghosts, by owner
  Mail<int> sent_;
  Array<int> sent_columns_;
};

}  // namespace lobatto
