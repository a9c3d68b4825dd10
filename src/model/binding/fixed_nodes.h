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
  bool is_given = true;  ///< if false, the groups share one unknown value that the solve finds, and `value` is 0
};

/// Binds `value` to the named groups, for a space of this degree. Gives one entry, and one more for each group that has
/// only mid-side nodes. Throws an Error on every rank for a name that cannot be used.
std::vector<FixedValue> bind_fixed_value(const Mesh& mesh, const GroupNames& names, const Expression& value,
                                         int degree);

/// This rank's nodes that have a fixed value, ascending. All ranks that share a node have bitwise the same value.
struct FixedNodes {
  std::vector<std::int32_t> nodes;
  std::vector<double> values;
  std::vector<int> entries;  ///< the index of the FixedValue that gives each node its value
};

/// Finds the fixed nodes and their values. Where entries overlap, the later one applies. The nodes that `is_split`
/// marks lie on a contact, and each evaluates a formula on its own side. Collective, and throws on every rank.
FixedNodes fix_nodes(std::span<const FixedValue> entries, const Space& space, double time = 0,
                     const std::vector<bool>& is_split = {});

/// Sets values[node] = max(values[node], formula) at each node of the entities that `wanted` accepts. Entities that
/// share a node may round its position differently; the maximum makes the result independent of the partition. Throws
/// an Error if a value is not finite.
void raise_values(const Expression& formula, std::span<const Batch> batches, const Space& space, double time,
                  const std::vector<bool>& is_split, const std::function<bool(std::int32_t node)>& wanted,
                  std::span<double> values);

}  // namespace lobatto
