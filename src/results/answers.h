#pragma once

#include "io/summary.h"
#include "model/case/case.h"

namespace lobatto {

/// Prints the eigenvalues, how the solve ended, the errors and the reports.
void log_answers(const Summary& summary, const Case& input);

}  // namespace lobatto
