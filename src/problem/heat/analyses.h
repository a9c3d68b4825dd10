#pragma once

#include "problem/job.h"

namespace lobatto {

/// Collective; so are its errors.
void run_heat(Job& job);

}  // namespace lobatto
