#pragma once

#include <string>
#include <vector>

#include "cluster/plan/memory.h"

namespace lobatto {

/// The predicted size and memory of a run.
struct Plan {
  int ranks = 1;
  LargeCount cells = 0, dofs = 0;
  MemoryNeed memory;
  std::vector<std::string> warnings;  ///< each with its remedy
};

/// Plans a run of the case with `mesh` in place of its own mesh. The two may differ in `refine`, or in a box's cell
/// counts.
Plan plan_run(const Case& input, const CaseStatistics& statistics, const MeshSource& mesh, int ranks, bool on_gpu);

}  // namespace lobatto
