#pragma once

#include <cstdint>
#include <vector>

#include "space/space.h"

namespace lobatto {

/// For each node, 1 if it is on a periodic side, and so has several positions; else 0. Collective.
std::vector<std::int32_t> mark_periodic_nodes(const Space& space);

}  // namespace lobatto
