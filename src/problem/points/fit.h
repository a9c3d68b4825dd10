#pragma once

#include "problem/job.h"

namespace lobatto {

/// Finds the field that minimises the mean of (u - value)^2 over a file's points, plus the smoothing weight times the
/// volume mean of |grad u|^2.
void run_fit(Job& job);

}  // namespace lobatto
