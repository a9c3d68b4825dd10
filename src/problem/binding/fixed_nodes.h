#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/space.h"
#include "problem/case/case.h"
#include "problem/case/expression.h"

namespace lobatto {

struct FixedValue {
  std::vector<const Group*> groups;  ///< of any dimension
  Expression value;
};

/// What `value` on the named groups comes to, in a space of this degree: one entry, and one more for each group that
/// holds only mid-side nodes. Throws an Error, alike on every rank, for a name that cannot be used.
std::vector<FixedValue> bind_fixed_value(const Mesh& mesh, const GroupNames& names, const Expression& value,
                                         int degree);

/// This rank's nodes with a given value, ascending; copies of a shared node agree to the bit.
struct FixedNodes {
  std::vector<std::int32_t> nodes;
  std::vector<double> values;
  std::vector<int> entries;  ///< the winner
};

/// Where entries overlap, the later one wins. Collective; so are its errors.
FixedNodes fix_nodes(std::span<const FixedValue> entries, const Space& space, double time = 0);

}  // namespace lobatto
