#pragma once

#include "cluster/plan/workload.h"

namespace lobatto {

/// The peak memory of the largest rank, as the summary counts it.
struct MemoryNeed {
  double host_bytes = 0, device_bytes = 0;
};

/// Counts the arrays that grow with the mesh. What the algebraic levels and the allocator add is fitted to the runs of
/// scripts/check_memory.py; run that script after changing what a solver keeps.
MemoryNeed predict_memory(const Workload& work);

}  // namespace lobatto
