// The key `mesh.refine_to`.
#pragma once

#include "model/case/case.h"

namespace lobatto {

/// Halves cells until none has an edge that is longer than the case wants there. Does nothing without the key.
/// Collective, and throws on every rank.
Mesh refined_to_sizes(const Case& input, Mesh mesh);

}  // namespace lobatto
