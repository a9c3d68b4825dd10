#pragma once

#include "mesh/adapt/subdivision.h"

namespace lobatto {

/// Bisects lines, triangles or tetrahedra, as many times for each halving as they have dimensions, and then those that
/// would have a hanging vertex. The result is the coarsest such mesh, so it does not depend on the partition. The
/// lineage is each cell's Marking. Collective.
Subdivision bisect(const AdaptedMesh& coarse, const CellTable& halvings);

}  // namespace lobatto
