// The thorough estimate: a stage is solved again with each of its approximations made finer in turn.
#pragma once

#include <deque>

#include "run/stage/stage_run.h"

namespace lobatto {

/// Whether the answers depend on the length of the steps in time or load.
bool has_error_of_steps(const Case& input);

/// With at most half the steps' length in the run that `solved` tells of.
Case with_shorter_steps(Case input, const Summary& solved);

/// Whether the stage, which has been solved, is to be solved again more finely for its estimates. Unless the case asks
/// for that, it must be small, by counts that are the same on every backend and number of ranks.
bool is_estimated_thoroughly(const std::deque<StageRun>& stages, std::size_t index);

/// Does that if so, and replaces the stage's quick estimates by what its answers have moved. If a higher degree is
/// refused or fails, lower ones stand in for it; no failure of theirs is one of the run. Returns false if a higher
/// degree has been found to be of no use. Call StageRun::complete_estimates() afterwards. Collective.
bool estimate_by_finer_solves(std::deque<StageRun>& stages, std::size_t index, Backend& backend);

/// The same for a stage that its quick estimates would condemn, and for which more time may therefore be spent. Does
/// nothing unless the case has `estimate: auto`, or if it is very large.
void confirm_by_finer_solves(std::deque<StageRun>& stages, std::size_t index, Backend& backend);

}  // namespace lobatto
