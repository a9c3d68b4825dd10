#pragma once

#include <optional>

#include "mesh/check/touch/surface.h"
#include "mesh/check/touch/tolerances.h"

namespace lobatto::touch {

/// Where an edge of `facet` passes through `other`, or crosses one of its edges. Sheets, wires and narrow bars can
/// touch in that way alone, with no vertex of one on the other. Both are edges, or both have an area.
std::optional<Point> crossing_of(const Facet& facet, const Facet& other, const Tolerances& tolerances);

}  // namespace lobatto::touch
