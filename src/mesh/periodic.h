#pragma once

#include <span>
#include <vector>

#include "mesh/topology.h"

namespace lobatto {

/// The vertices of one periodic side, each with its partner on the other.
struct VertexPairing {
  Place place;
  std::vector<std::array<std::int32_t, 2>> vertices;
};

/// Mesh::periodic for a whole mesh: the outer faces that the pairings map onto each other, with their edges and
/// vertices. The aliases of the n-th set of partners are PeriodicEntity::first_alias + 4 n + i, where i numbers the
/// vertices of their reference cell.
std::vector<PeriodicEntity> periodic_entities(const Mesh& mesh, const Topology& topology,
                                              std::span<const Entity> outer_faces,
                                              std::span<const VertexPairing> pairings);

/// Spaces those aliases out, so that the points of a set of partners after so many refinements form a lattice of whole
/// numbers. A new vertex's alias is then the mean of its parents', which needs no communication.
void spread_aliases(Mesh& mesh, int refinements);

}  // namespace lobatto
