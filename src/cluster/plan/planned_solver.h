#pragma once

#include "cluster/plan/workload.h"

namespace lobatto {

/// CaseStatistics::factor_correction at a degree, from the other statistics and their mesh. Collective.
direct::FactorSize factor_correction(const Case& input, const CaseStatistics& statistics, const Mesh& mesh, int degree);

/// What the run will factorise at its start, on a machine with this one's memory. It may change over later.
PlannedFactor plan_factor(const Workload& work, int ranks);

}  // namespace lobatto
