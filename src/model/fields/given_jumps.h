#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/binding/fixed_nodes.h"

namespace lobatto {

/// Finds the nodes at which the prescribed values of a solution jump: where fixed groups with different values meet, or
/// where a formula has a step. On any mesh a polynomial overshoots such a jump by about an eighth of it (the Gibbs
/// phenomenon), and that overshoot is not an extreme of the solution.
class GivenJumps {
 public:
  /// The entries must outlive this object. `initial` is the solution at t = 0, if the case gives it.
  GivenJumps(std::span<const FixedValue> fixed, std::optional<Expression> initial);

  /// [node]: the size of the jump, or 0. Empty if no rank has a jump. Every call must be for the same space. The result
  /// is valid until the next call. Collective.
  std::span<const double> sizes(const Space& space, double time);

 private:
  std::span<const FixedValue> fixed_;
  std::optional<Expression> initial_;
  bool varies_in_time_ = false;
  std::optional<double> time_;  ///< the time for which `sizes_` was computed
  std::vector<double> sizes_;
};

}  // namespace lobatto
