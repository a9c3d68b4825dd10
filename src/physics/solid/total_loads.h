// Loads that a case gives as totals. Each becomes a force per area whose integral by the operator's own rule, with
// `count` points along a direction, is that total. All functions are collective, and throw on every rank.
#pragma once

#include "physics/solid/model.h"

namespace lobatto {

/// The entry's `force`, spread evenly over faces or curves, or among points.
SurfaceLoad spread_force(const SolidBoundaryEntry& entry, const Mesh& mesh, int count);

/// The entry's `moment`, as the traction w x (x - centroid), which adds up to no force. That is the stress of a beam in
/// bending, and of a round shaft in torsion.
SurfaceLoad spread_moment(const SolidBoundaryEntry& entry, const Mesh& mesh, int count);

/// The entry's `bearing`. The supports tell whether a plane of symmetry may have cut the bore in half.
BearingLoad spread_bearing(const SolidBoundaryEntry& entry, const SolidModel& model, int count, double time);

/// The entry's faces. Throws an Error if some lie inside the body, where `load` would have no direction.
std::vector<Entity> outer_faces(const GroupEntry& entry, const Expression& load, const Mesh& mesh);

}  // namespace lobatto
