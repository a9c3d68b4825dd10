#pragma once

#include "physics/solid/model.h"

namespace lobatto {

/// require_constrained, where the case's contacts count as supports: along their normals, and with friction in every
/// direction. It also checks the contacts against the mesh. Collective.
void require_held(const SolidCase& input, const SolidModel& model);

}  // namespace lobatto
