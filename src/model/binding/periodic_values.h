#pragma once

#include <span>

#include "model/binding/fixed_nodes.h"

namespace lobatto {

/// Periodic partners are one node, so they cannot be fixed at different values. Throws an Error if one entry does that,
/// or two that hold paired points, edges or faces. Entries that only meet across the period may differ, as they may
/// wherever they meet. Values that depend on the time are compared at many times up to `end_time`. Collective.
void require_periodic_values(std::span<const FixedValue> entries, const Mesh& mesh, double end_time = 0);

}  // namespace lobatto
