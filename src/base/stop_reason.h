#pragma once

#include <optional>
#include <string_view>

namespace lobatto {

/// Why a solver stopped. docs/convergence.md and docs/output.md describe each for users.
enum class StopReason {
  none,  ///< nothing has been solved

  // Converged.
  rtol,       ///< the residual is under the relative tolerance
  round_off,  ///< the residual is as small as double precision allows

  // Failures of a linear solve or an eigensolve.
  max_iterations,
  divergence,
  stagnation,
  breakdown,
  cancellation,  ///< iterative refinement cannot recover the digits of the flows or forces

  // Failures of Newton's method.
  not_finite,  ///< the first guess is outside the range of a law
  newton_iterations,
  line_search,

  // Failures of a run in steps of time or load.
  step_size,  ///< no step was short enough
  below_absolute_zero,
  unstable,  ///< the state that was found is unstable, or grows without bound

  no_buckling  ///< the search for load factors has ended, and none is positive. Keep it last
};

/// The name in summary.json and in checkpoints.
std::string_view name_of(StopReason reason);

/// The inverse of name_of; nothing for an unknown name.
std::optional<StopReason> stop_reason_named(std::string_view name);

}  // namespace lobatto
