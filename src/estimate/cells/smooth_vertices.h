#pragma once

#include "model/fields/observables.h"

namespace lobatto {

/// A space of degree 1 whose nodes join only cells between which the exact flux is continuous. A vertex has a node for
/// each material, and for each side of a formula's jump or of an inner face with a condition. Periodic partners stay
/// apart, since they may be turned. Only `cell_nodes`, `count` and `halo` hold. Collective.
Space smooth_vertices(const Case& input, const Observables& observables, const Mesh& mesh, double time);

}  // namespace lobatto
