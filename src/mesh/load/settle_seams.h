#pragma once

#include <span>

#include "mesh/read/findings.h"

namespace lobatto {

/// Takes the touches at the `named` faces, which are this rank's and ascend, out of the open seams. With `seams: join`,
/// it then puts the other faces that lie on each other in the group of tied seams, and takes those out too. Returns how
/// many there are, over all ranks. Collective.
std::int64_t settle_seams(const MeshSource& source, FileMesh& read, std::span<const Entity> named);

/// Takes those of the faces that others of them cover out of the group `boundary`, unless the file gives that name to a
/// group of its own. Collective.
void remove_from_boundary(Mesh& mesh, std::span<const Entity> tied);

}  // namespace lobatto
