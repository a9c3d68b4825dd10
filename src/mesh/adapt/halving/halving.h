// Local refinement of any mix of shapes, by the patterns of uniform refinement. It leaves hanging vertices.
#pragma once

#include "mesh/adapt/subdivision.h"

namespace lobatto::halving {

/// Halves once the cells whose `halvings` are positive, and those that must go with them. `halvings` become what is
/// left to do for each fine cell. The mesh must not be periodic. Collective, and throws on every rank.
Subdivision halve(const Mesh& mesh, CellTable& halvings);

}  // namespace lobatto::halving
