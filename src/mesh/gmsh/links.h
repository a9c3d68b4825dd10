#pragma once

#include <vector>

#include "mesh/gmsh/cells.h"
#include "mesh/periodic.h"

namespace lobatto::gmsh {

/// The vertices that $Periodic pairs, side by side. Only links between faces count: those of lower dimensions follow
/// from them, or merely steered the mesher.
std::vector<VertexPairing> pairings_of(const Contents& contents, const Cells& cells);

}  // namespace lobatto::gmsh
