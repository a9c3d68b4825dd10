#pragma once

#include "model/forms/patch.h"

namespace lobatto {

/// The integral of scale c v u over a patch whose expression is c, for 1 to 3 components.
SubOperator mass_part(const std::string& name, const Patch& patch, const Dofs& dofs, const Rule& rule, double scale);

/// The integral of scale (f + g h) v over a patch whose expressions are f, g and h.
SubOperator load_part(const std::string& name, const Patch& patch, const Dofs& dofs, const Rule& rule, double scale);

}  // namespace lobatto
