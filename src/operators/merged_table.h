#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "backends/term.h"

namespace lobatto {

/// A restriction's table for a kernel whose blocks add up their own shares of a node before they write. Both lists are
/// [block][step][thread]. At each step a thread adds one of the block's entries to its sum, and where there is a node
/// it writes the sum there and starts anew.
struct MergedTable {
  std::vector<int> nodes;              ///< negative while the sum goes on
  std::vector<std::uint16_t> sources;  ///< indices in the block's [cell][node]
};

/// `table` is [cell][node], and may have gaps.
MergedTable merge_table(std::span<const int> table, int cell_nodes, const MergingBlock& block);

}  // namespace lobatto
