#pragma once

#include <vector>

#include "mesh/mesh.h"

namespace lobatto::touch {

/// Gives the curved cells that meet between merged vertices the same nodes there: those of the first in the file.
/// `is_merged` goes by local vertex. Returns this rank's share of the places where they are too unlike. Collective.
std::vector<Point> close_curved_joints(Mesh& mesh, const std::vector<bool>& is_merged);

}  // namespace lobatto::touch
