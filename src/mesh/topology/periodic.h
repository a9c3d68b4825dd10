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
/// vertices. Collective, and throws on every rank.
std::vector<PeriodicEntity> periodic_entities(const Mesh& mesh, const DistributedTopology& topology,
                                              std::span<const Entity> outer_faces,
                                              std::span<const VertexPairing> pairings);

/// The alias of a new vertex, which is a weighted mean of an entity's vertices. The weights must be exact binary
/// fractions. Aliases are pseudo-random numbers modulo the prime 2^61 - 1, and this is their mean in that arithmetic.
/// So a point gets the same alias in any cell and by any sequence of refinements, with no communication.
std::int64_t alias_between(const std::array<std::int64_t, 4>& aliases, const std::array<double, 4>& weights);

}  // namespace lobatto
