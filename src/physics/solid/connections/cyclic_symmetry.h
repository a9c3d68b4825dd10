#pragma once

#include <optional>
#include <span>

#include "model/case/cylindrical_axes.h"
#include "physics/solid/connections/connected_nodes.h"

namespace lobatto {

/// The axis about which a mesh's periodic sides are turned against each other.
struct CyclicAxis : CylindricalAxes {
  double size = 0;  ///< of the mesh
};

/// Nothing if all periodic sides are parallel. Throws an Error if they are turned about several axes. Collective.
std::optional<CyclicAxis> find_cycle(const Mesh& mesh);

/// One of each node's partners becomes the master, and takes the supports of all. The others follow it, turned about
/// the axis, and nodes on the axis move only along it. The nodes of rigid faces are left as they are. Collective, and
/// throws on every rank.
void connect_cyclic_sides(const CyclicAxis& cycle, const SolidModel& model, ConnectedNodes& nodes);

/// Shares the reaction of each master among those of its partners that have a support. `supports` are the restraints
/// before any nodes were connected. Collective.
void share_cyclic_reactions(const CyclicAxis& cycle, const Space& space, std::span<const Restraint> supports,
                            SparseVector& reactions);

}  // namespace lobatto
