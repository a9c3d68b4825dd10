#pragma once

#include <vector>

#include "mesh/mesh.h"
#include "model/case/case.h"

namespace lobatto {

/// The groups that the names stand for, among those of dimension `lowest` to `highest`. Throws an Error on every rank
/// for a name that has no such group.
std::vector<const Group*> named_groups(const Mesh& mesh, const GroupNames& names, int lowest, int highest);

/// The named groups of any dimension, for a report on supports. A name or number that stands both for cells and for
/// entities of a lower dimension means the latter.
std::vector<const Group*> boundary_groups(const Mesh& mesh, const GroupNames& names);

}  // namespace lobatto
