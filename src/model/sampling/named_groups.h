#pragma once

#include <vector>

#include "mesh/mesh.h"
#include "model/case/case.h"

namespace lobatto {

/// The groups that the names stand for, among those of dimension `lowest` to `highest`. Throws an Error, alike on every
/// rank, for a name that has none.
std::vector<const Group*> named_groups(const Mesh& mesh, const GroupNames& names, int lowest, int highest);

/// For a report on supports; of any dimension. A name or number that stands both for cells and for something lower
/// means the lower.
std::vector<const Group*> boundary_groups(const Mesh& mesh, const GroupNames& names);

}  // namespace lobatto
