#pragma once

#include <optional>
#include <vector>

#include "model/fields/solution.h"
#include "physics/solid/connections/cyclic_symmetry.h"
#include "physics/solid/rigid_modes.h"

namespace lobatto {

/// Faces that move as one body.
struct RigidFace {
  Place place;
  int entry = 0;  ///< the index in the case's `boundaries`
  std::vector<Batch> faces;
  PartExtent extent;
  std::vector<RigidMode> motions;  ///< those that it can make, orthonormal in the mean over its faces
};

/// Collective, and throws on every rank.
RigidFace bind_rigid_face(const Place& place, int entry, std::vector<Batch> faces,
                          const std::optional<CyclicAxis>& cycle, const Mesh& mesh);

/// Chooses as many components at the face's nodes as it has motions, and lets all others follow those. Components that
/// a support holds come first, so they carry its reaction. Throws an Error if the supports would deform the face.
/// Collective.
void connect_rigid_face(const RigidFace& face, const SolidModel& model, ConnectedNodes& all);

/// A plane of symmetry holds only the edge of a rigid face that meets it, but the mirror image keeps the face from
/// tilting about that edge. So the plane also puts a couple on it, which is no force at any node.
struct PlaneCouple {
  Entity face;  ///< one of the plane's
  Point moment{};
};

/// Each is on one rank. `all` has only the supports, and `reactions` have the forces of the links too. Collective.
std::vector<PlaneCouple> plane_couples(const RigidFace& face, const SolidModel& model, const ConnectedNodes& all,
                                       const SparseVector& reactions);

/// Whether its supports leave it free to. Collective.
bool can_turn(const RigidFace& face, const SolidModel& model);

/// The angle by which the face has turned, in radians. Collective.
double rotation_of(const RigidFace& face, const Solution& solution);

}  // namespace lobatto
