#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "expression/expression.h"
#include "model/case/case.h"
#include "model/sampling/batch.h"
#include "space/space.h"

namespace lobatto {

struct FixedValue {
  std::vector<const Group*> groups;  ///< of any dimension
  Expression value;
  bool is_given = true;  ///< if not, the value is one number that the solve finds, and `value` is 0
};

/// What `value` on the named groups comes to, in a space of this degree: one entry, and one more for each group that
/// holds only mid-side nodes. Throws an Error, alike on every rank, for a name that cannot be used.
std::vector<FixedValue> bind_fixed_value(const Mesh& mesh, const GroupNames& names, const Expression& value,
                                         int degree);

/// This rank's nodes with a given value, ascending; copies of a shared node agree to the bit.
struct FixedNodes {
  std::vector<std::int32_t> nodes;
  std::vector<double> values;
  std::vector<int> entries;  ///< the one that gives each node its value
};

/// Where entries overlap, the later one wins. The nodes that `is_split` marks have several sides, and each reads a
/// formula on its own. Collective; so are its errors.
FixedNodes fix_nodes(std::span<const FixedValue> entries, const Space& space, double time = 0,
                     const std::vector<bool>& is_split = {});

/// Raises each node of the entities that `wanted` accepts to the formula's value. Entities that share a node may round
/// its place differently, and taking the largest value keeps that from the partition. Throws if one is not finite.
void raise_values(const Expression& formula, std::span<const Batch> batches, const Space& space, double time,
                  const std::vector<bool>& is_split, const std::function<bool(std::int32_t node)>& wanted,
                  std::span<double> values);

}  // namespace lobatto
