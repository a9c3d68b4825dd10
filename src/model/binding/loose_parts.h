#pragma once

#include <cstdint>
#include <span>

#include "space/parts.h"

namespace lobatto {

/// Of the parts that have a 0 in `anchored`, the one that comes first in the mesh file. There must be one. Collective.
int first_loose_part(const Mesh& mesh, const Parts& parts, std::span<const std::int32_t> anchored);

}  // namespace lobatto
