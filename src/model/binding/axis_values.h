#pragma once

#include <span>

#include "model/binding/fixed_nodes.h"

namespace lobatto {

/// Throws an Error if one of the values is fixed along the axis of an axisymmetric mesh. In the body that is a line,
/// which holds a value only as far as the mesh is coarse. Collective.
void refuse_values_on_axis(std::span<const FixedValue> entries, const Mesh& mesh);

}  // namespace lobatto
