#pragma once

#include <string>

#include "model/case/case.h"

namespace lobatto {

/// What keeps this case from being solved with hanging nodes on a refinement of this mesh, such as "periodic sides".
/// Empty if nothing does. Collective.
std::string obstacle_to_hanging_nodes(const Case& input, const Mesh& mesh);

/// Throws an Error at `mesh.refine_to` if something does. Collective.
void require_no_obstacle_to_hanging(const Case& input, const Mesh& mesh);

/// Ties pair faces across gaps that are measured by `mesh.refine`, so they allow no local refinement of any kind.
bool has_ties(const Case& input, const Mesh& mesh);

}  // namespace lobatto
