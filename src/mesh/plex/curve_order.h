#pragma once

#include "mesh/mesh.h"

namespace lobatto {

/// Sorts all ranks' cells along Morton's curve, and gives each rank an even stretch of it. Cells of one block with the
/// same vertices become one, the first, which is in all their groups. Collective.
Mesh spread_along_curve(Mesh mesh);

}  // namespace lobatto
