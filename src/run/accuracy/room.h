#pragma once

#include "backends/backend.h"

namespace lobatto {

/// The factor by which the unknowns of the largest solve so far could grow, and still fit the memory of every host and
/// device. Collective.
double room_to_grow(Backend& backend);

}  // namespace lobatto
