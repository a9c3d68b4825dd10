#pragma once

#include <vector>

#include "operators/dofs.h"
#include "space/sparse_rows.h"

namespace lobatto {

/// Which trial nodes each test node is coupled to by this rank's cells, in local numbers.
struct NodePattern {
  std::vector<Index> offsets{0};  ///< into `columns`; one more than the test nodes
  std::vector<int> columns;       ///< ascending within a row
};

/// Gives each row to its owner, which sums the ranks' shares. `values` are [test node][component][trial
/// node][component], and are multiplied by `factor`. Fixed rows and columns are left out, but for a 1 on the diagonal
/// if `trial` is `test`. Collective.
SparseRows distribute_rows(const NodePattern& pattern, std::span<const double> values, double factor, const Dofs& trial,
                           const Dofs& test);

}  // namespace lobatto
