#pragma once

#include <deque>
#include <optional>

#include "run/stage/stage_run.h"

namespace lobatto {

/// Solves a stage and estimates its errors, at higher degrees too if it leaves the degree open, and finishes it.
/// Returns why it has no answer, or none that is accurate enough. Collective, and throws on every rank.
std::optional<Error> solve_in_passes(std::deque<StageRun>& stages, std::size_t index, Backend& backend);

}  // namespace lobatto
