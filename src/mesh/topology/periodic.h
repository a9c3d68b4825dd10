#pragma once

#include <span>
#include <vector>

#include "mesh/topology/distributed_topology.h"

namespace lobatto {

/// The vertices of one periodic side, each with its partner on the other, by their global numbers. Every rank lists the
/// same sides, with any share of their vertices.
struct VertexPairing {
  Place place;
  std::vector<std::array<std::int64_t, 2>> vertices;
};

/// Mesh::periodic: the outer faces that the pairings map onto each other, with their edges and
/// vertices. The aliases of the n-th set of partners are PeriodicEntity::first_alias + 4 n + i, where i numbers the
/// vertices of their reference cell. Collective, and throws on every rank.
std::vector<PeriodicEntity> periodic_entities(const Mesh& mesh, const DistributedTopology& topology,
                                              std::span<const Entity> outer_faces,
                                              std::span<const VertexPairing> pairings);

/// Spaces those aliases out, so that the points of a set of partners after so many refinements form a lattice of whole
/// numbers. A new vertex's alias is then the mean of its parents', which needs no communication.
void spread_aliases(Mesh& mesh, int refinements);

}  // namespace lobatto
