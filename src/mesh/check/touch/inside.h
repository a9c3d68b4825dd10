#pragma once

#include <span>
#include <vector>

#include "mesh/check/touch/probes.h"

namespace lobatto::touch {

/// The indices of this rank's probes that are within their reach of lying in a cell that does not have them; some
/// perhaps several times. What bulges
/// beyond the box around a cell's nodes is not searched. The mesh must fill its space. Collective.
std::vector<int> probes_in_other_cells(const Mesh& mesh, std::span<const PointProbe> probes);

}  // namespace lobatto::touch
