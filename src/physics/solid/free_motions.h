#pragma once

#include "physics/solid/rigid_modes.h"

namespace lobatto {

/// Throws an Error if the supports leave what lies on one side of a bolt's cut free to move along the bolt, so that
/// tightening it would meet no resistance. It knows of ties, but not of contact. Collective.
void require_clamped(const SolidModel& model);

/// The parts that can move as rigid bodies, apart from each other. Collective.
Parts rigid_parts(const SolidModel& model);

/// That of the flat supports, the springs and the periodic sides. Collective.
SupportStiffness support_stiffness(const SolidModel& model, const Parts& parts);

/// Throws an Error at `place` if some motion strains no cell and is resisted by no support, spring or periodic side.
/// That may be a rigid motion of the body or of one of its parts, or a mechanism of pieces that share only edges or
/// points. Collective.
void require_constrained(const SolidModel& model, const Place& place);

}  // namespace lobatto
