// Why a path of equilibria ends, in words.
#pragma once

#include "model/case/no_answer.h"
#include "model/systems/load_path.h"

namespace lobatto {

/// From the reason of a Newton solve that has failed.
StepFault newton_fault(StopReason reason);

/// A clause for the log.
const char* describe_fault(StepFault fault);

/// For a fault that the smallest step beyond the factor `reached` has too.
Explanation end_of_path(const LoadPathProblem& problem, double reached, StepFault fault);

NoAnswer unstable_checkpoint(const Case& input, double reached);

}  // namespace lobatto
