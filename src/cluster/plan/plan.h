#pragma once

#include <string>
#include <vector>

#include "cluster/plan/memory.h"

namespace lobatto {

/// What a run would be, worked out without making it.
struct Plan {
  int ranks = 1;
  LargeCount cells = 0, dofs = 0;
  MemoryNeed memory;
  std::vector<std::string> warnings;  ///< each with its remedy
};

/// For the surveyed case with `mesh` in place of its own, from which it may differ in `refine` or a box's cell counts.
Plan plan_run(const Case& input, const Survey& survey, const MeshSource& mesh, int ranks, bool on_gpu);

}  // namespace lobatto
