#pragma once

#include <vector>

#include "model/physics.h"

namespace lobatto {

/// The physics of `physics: [a, b]`: heat with electric, with elasticity, or with both. `single` has those three.
std::vector<Physics> coupled_physics(const std::vector<Physics>& single);

}  // namespace lobatto
