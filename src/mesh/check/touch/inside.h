#pragma once

#include <span>
#include <vector>

#include "mesh/check/touch/probes.h"

namespace lobatto::touch {

/// The indices of this rank's probes that lie, to within their reach, in a cell that they do not belong to. An index
/// may repeat. The parts of a curved cell outside the bounding box of its nodes are not searched. The mesh must fill
/// its space. Collective.
std::vector<int> probes_in_other_cells(const Mesh& mesh, std::span<const PointProbe> probes);

}  // namespace lobatto::touch
