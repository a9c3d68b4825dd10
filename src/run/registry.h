#pragma once

#include <vector>

#include "model/physics.h"

namespace lobatto {

/// Every physics that a case can name. The first is the default.
const std::vector<Physics>& all_physics();

}  // namespace lobatto
