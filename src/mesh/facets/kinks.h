#pragma once

#include "mesh/facets/walls.h"

namespace lobatto::walls {

/// A piece that turns by less is straight.
constexpr double least_turning = 1e-3;

/// Sets each piece's kink, sag and bulge, from the angles to its neighbours that look like those of a sampled smooth
/// wall and not like creases. Collective.
void measure_kinks(const Mesh& mesh, const DistributedTopology& topology, std::span<Piece> pieces);

}  // namespace lobatto::walls
