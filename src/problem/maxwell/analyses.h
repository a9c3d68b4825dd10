#pragma once

#include "problem/job.h"

namespace lobatto {

/// A steady magnetic field, or the modes of a cavity. Collective; so are its errors.
void run_maxwell(Job& job);

}  // namespace lobatto
