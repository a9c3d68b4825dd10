#pragma once

#include "problem/job.h"

namespace lobatto {

/// Large deformation, in load steps. Collective; so are its errors.
void run_hyperelasticity(Job& job);

}  // namespace lobatto
