// The thorough estimate: a stage is solved again with each of its approximations made finer in turn.
#pragma once

#include <deque>

#include "run/stage/stage_run.h"

namespace lobatto {

/// Whether the answers depend on the length of the steps in time or load.
bool has_error_of_steps(const Case& input);

/// With at most half the steps' length in the run that `solved` tells of.
Case with_shorter_steps(Case input, const Summary& solved);

/// Solves a stage again more finely, if the case asks for that or is small, by counts that are the same on every
/// backend and number of ranks. It replaces the quick estimates by what the answers have moved. If a higher degree is
/// refused or fails, lower ones stand in for it; no failure of theirs is one of the run. Returns false if a higher
/// degree has been found to be of no use. Call StageRun::complete_estimates() afterwards. Collective.
bool estimate_by_finer_solves(std::deque<StageRun>& stages, std::size_t index, Backend& backend);

/// The same for a stage that its quick estimates would condemn, and for which more time may therefore be spent. Does
/// nothing unless the case has `estimate: auto`, or if it is very large.
void confirm_by_finer_solves(std::deque<StageRun>& stages, std::size_t index, Backend& backend);

}  // namespace lobatto
