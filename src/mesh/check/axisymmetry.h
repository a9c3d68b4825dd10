#pragma once

#include "mesh/mesh.h"

namespace lobatto {

/// Prepares a mesh to be revolved about the y axis: nodes within round-off of the axis are put on it. Refuses a mesh
/// that is not flat in x and y, that crosses the axis, or that is periodic other than along it. `place` is where the
/// case asks for axisymmetry. Collective, and throws on every rank.
void prepare_to_revolve(Mesh& mesh, const Place& place);

/// For a face of a mesh that has been prepared so.
bool lies_on_axis(const Mesh& mesh, const Entity& face);

}  // namespace lobatto
