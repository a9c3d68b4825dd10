#pragma once

#include <memory>
#include <span>

#include "mesh/facets/facets.h"
#include "mesh/topology/distributed_topology.h"

namespace lobatto {

/// Mesh::facets for a mesh as it comes from its file: among its outer faces, the faces between its groups of cells,
/// and the cells of a shell or a space curve. Collective.
std::shared_ptr<const Facets> find_facets(const Mesh& mesh, const DistributedTopology& topology,
                                          std::span<const Entity> outer_faces);

}  // namespace lobatto
