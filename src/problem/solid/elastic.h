#pragma once

#include "problem/job.h"

namespace lobatto {

/// Static linear elasticity. Collective; so are its errors.
void run_elasticity(Job& job);

}  // namespace lobatto
