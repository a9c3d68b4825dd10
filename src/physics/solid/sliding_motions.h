#pragma once

#include <optional>
#include <vector>

#include "physics/solid/rigid_modes.h"

namespace lobatto {

/// Finds which rigid motions slide along the curved supports. A mesh of a bore is never quite round, so a motion counts
/// as free if it crosses no face by more than the errors of its normals would explain.
///
/// `free` is [part]: a basis of the motions that the other supports allow. The result has an orthonormal basis of those
/// that remain, for each part that has a curved support. Collective.
std::vector<std::optional<std::vector<RigidMode>>> sliding_motions(const SolidModel& model,
                                                                   const SupportStiffness& supports,
                                                                   const std::vector<std::vector<RigidMode>>& free);

}  // namespace lobatto
