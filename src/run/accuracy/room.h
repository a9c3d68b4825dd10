#pragma once

#include <cstdint>

#include "backends/backend.h"

namespace lobatto {

/// Call it before any solve: the memory that is in use by then does not grow with the unknowns.
void note_memory_at_rest();

/// The factor by which the unknowns of the largest solve so far could grow, and still fit the memory of every host and
/// device. Collective.
double room_to_grow(Backend& backend);

/// The same for the solve that has just ended, with so many unknowns. It need not have been the largest.
double room_to_grow(Backend& backend, std::int64_t dofs);

}  // namespace lobatto
