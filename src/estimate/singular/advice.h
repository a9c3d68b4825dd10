#pragma once

#include "estimate/singular/corners.h"

namespace lobatto {

/// The cause in the user's words, and what to do about this answer.
Singularity described_singularity(SingularCause cause, const Point& at, const Answer& answer, const Equation& equation);

}  // namespace lobatto
