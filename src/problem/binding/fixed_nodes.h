#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/space.h"
#include "problem/case/expression.h"

namespace lobatto {

struct FixedValue {
  std::vector<const Group*> groups;  ///< of any dimension
  Expression value;
};

/// This rank's nodes with a given value, ascending; copies of a shared node agree to the bit.
struct FixedNodes {
  std::vector<std::int32_t> nodes;
  std::vector<double> values;
  std::vector<int> entries;  ///< the winner
};

/// Where entries overlap, the later one wins. Collective; so are its errors.
FixedNodes fix_nodes(std::span<const FixedValue> entries, const Space& space, double time = 0);

}  // namespace lobatto
