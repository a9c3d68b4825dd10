#pragma once

#include <cstdint>
#include <span>

#include "space/parts.h"

namespace lobatto {

/// Among the connected parts that have a 0 in `anchored`, returns the one that comes first in the mesh file. There must
/// be such a part. Collective.
int first_unconstrained_part(const Mesh& mesh, const Parts& parts, std::span<const std::int32_t> anchored);

}  // namespace lobatto
