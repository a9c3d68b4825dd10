#pragma once

#include <span>

#include "model/binding/fixed_nodes.h"

namespace lobatto {

/// Periodic partners are one node, so they cannot be fixed at different values. Throws an Error if one entry gives
/// partners different values, or if two entries on paired points, edges or faces do. Entries that only touch across the
/// period may differ, as touching entries may anywhere. Values that depend on the time are compared at many times up to
/// `end_time`. Collective.
void require_periodic_values(std::span<const FixedValue> entries, const Mesh& mesh, double end_time = 0);

}  // namespace lobatto
