#pragma once

#include "physics/solid/model.h"

namespace lobatto {

/// Throws an Error at `place` if some motion strains no cell and meets no support, spring or periodic side: that of the
/// body, of one of its parts, or of a linkage of pieces that share only edges or points. Collective.
void require_held(const SolidModel& model, const Place& place);

}  // namespace lobatto
