#pragma once

#include <string>

#include "model/case/case.h"

namespace lobatto {

/// What keeps this case from being solved with hanging nodes on a refinement of this mesh, such as "periodic sides".
/// Empty if nothing does. Collective.
std::string obstacle_to_hanging_nodes(const Case& input, const Mesh& mesh);

}  // namespace lobatto
