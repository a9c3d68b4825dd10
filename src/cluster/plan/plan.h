#pragma once

#include <span>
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
  /// Of a whole run, the plan of each stage. The run has the last one's DoFs, and the largest memory.
  std::vector<Plan> stages{};
};

/// Plans a run of the case with `mesh` in place of its own mesh. The two may differ in `refine`, or in a box's cell
/// counts.
Plan plan_run(const StagedCase& input, std::span<const CaseStatistics> statistics, const MeshSource& mesh, int ranks,
              bool on_gpu);

}  // namespace lobatto
