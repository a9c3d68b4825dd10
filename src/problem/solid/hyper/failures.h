#pragma once

#include "base/stop_reason.h"
#include "mesh/mesh.h"
#include "problem/case/case.h"

namespace lobatto {

/// Why a load step is not accepted.
enum class StepFault {
  newton_unsettled,
  inverted_cells,
  out_of_iterations,
  singular,
  other_path,  ///< it has converged, but not by following the path
  buckles,
  flutters,
  may_flutter,
  undecided,  ///< its stability is not known
  limit_load
};

/// From the reason of a Newton solve that has failed.
StepFault newton_fault(StopReason reason);

/// A clause for the log.
const char* describe_fault(StepFault fault);

/// For a fault that the smallest step beyond the factor `reached` has too.
Error end_of_path(const Case& input, double reached, StepFault fault);

Error unstable_checkpoint(const Case& input, double reached);

}  // namespace lobatto
