// The messages that say why a path of equilibria ends.
#pragma once

#include "model/case/no_answer.h"
#include "model/systems/load_path.h"

namespace lobatto {

/// The fault for a Newton solve that has failed with this reason.
StepFault newton_fault(StopReason reason);

/// A clause for the log.
const char* describe_fault(StepFault fault);

/// For a fault that remains even in the smallest step beyond the load factor `reached`.
Explanation end_of_path(const LoadPathProblem& problem, const LoadLevel& reached, StepFault fault);

NoAnswer unstable_checkpoint(const Case& input, double reached);

}  // namespace lobatto
