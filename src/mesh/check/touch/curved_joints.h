#pragma once

#include <vector>

#include "mesh/mesh.h"

namespace lobatto::touch {

/// Where curved cells now share an edge or face between merged vertices, gives them all the nodes of the first cell in
/// the file. `is_merged` is indexed by local vertex. Returns this rank's share of the points where the cells differ too
/// much for that. Collective.
std::vector<Point> close_curved_joints(Mesh& mesh, const std::vector<bool>& is_merged);

}  // namespace lobatto::touch
