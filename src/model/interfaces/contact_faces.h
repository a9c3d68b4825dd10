#pragma once

#include <vector>

#include "mesh/mesh.h"
#include "model/case/case.h"

namespace lobatto {

/// This rank's faces of one side of an entry of `contacts`, ascending. Throws an Error on every rank unless they are
/// outer faces of a mesh that fills its space.
std::vector<Entity> contact_faces(const Mesh& mesh, const GroupNames& names);

}  // namespace lobatto
