#pragma once

#include <deque>

#include "run/stage/stage_run.h"

namespace lobatto {

/// Whether the stage, which has been solved, is to be solved again more finely for its estimates.
bool is_estimated_thoroughly(const std::deque<StageRun>& stages, std::size_t index);

/// Does that, and replaces the stage's quick estimates by what its answers have moved. If a finer solve fails, the
/// quick ones stay. Collective.
void estimate_by_finer_solves(std::deque<StageRun>& stages, std::size_t index, Backend& backend);

}  // namespace lobatto
