#pragma once

#include "physics/solid/model.h"

namespace lobatto {

/// Throws an Error at `place` if some motion strains no cell and is resisted by no support, spring or periodic side.
/// That may be a rigid motion of the body or of one of its parts, or a mechanism of pieces that share only edges or
/// points. Collective.
void require_constrained(const SolidModel& model, const Place& place);

}  // namespace lobatto
