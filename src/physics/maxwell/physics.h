#pragma once

#include "model/physics.h"

namespace lobatto {

/// curl (1/mu curl A) + c A = J, and the modes of a cavity, on edge elements.
Physics maxwell_physics();

}  // namespace lobatto
