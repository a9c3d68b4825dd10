#pragma once

#include "io/summary.h"
#include "model/case/case.h"

namespace lobatto {

/// How a solve differs from one that has been made.
struct SolveChange {
  int degrees = 0;   ///< more than it had
  double cells = 1;  ///< times as many
  double steps = 1;  ///< times as many
};

/// About how long that solve would take on one core with the `cpu` backend, once its kernels are compiled. It follows
/// from counts alone, which are the same on every backend and number of ranks.
double seconds_to_solve(const Case& input, const Summary& solved, SolveChange change);

}  // namespace lobatto
