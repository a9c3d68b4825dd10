#pragma once

#include "io/summary.h"

namespace lobatto {

/// Prints how the solve ended, the errors and the reports.
void log_answers(const Summary& summary);

}  // namespace lobatto
