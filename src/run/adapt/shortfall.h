// What a run says when it has not reached its accuracy.
#pragma once

#include <optional>
#include <string>

#include "run/adapt/progress.h"

namespace lobatto {

/// Why the passes have ended with goals still open.
struct Limit {
  enum class Kind { none, max_dofs, memory, precision, noise, passes, failure };

  Kind kind = Kind::none;
  std::string cause{};  ///< of a failure
};

/// "1.25 +- 0.03", with the goal's name.
std::string describe_goal(const Goal& goal);

/// The error for the goal of this stage that misses by most; none if all are met. Collective.
std::optional<Error> shortfall_of(const StageRun& run, std::size_t stage, const Progress& progress, const Limit& limit);

}  // namespace lobatto
