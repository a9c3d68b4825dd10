#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/binding/fixed_nodes.h"

namespace lobatto {

/// Finds the nodes at which the values that a case gives its solution jump: where fixed groups with different values
/// meet, or a formula has a step. A polynomial swings past such a jump by an eighth of it or so on any mesh, and that
/// swing is no extreme of the solution.
class GivenJumps {
 public:
  /// The entries must outlive this. `initial` is the solution at t = 0, if the case gives it.
  GivenJumps(std::span<const FixedValue> fixed, std::optional<Expression> initial);

  /// [node]: the size of the jump, or 0; or empty if no rank has one. Every call must be for the same space. The result
  /// is valid until the next call. Collective.
  std::span<const double> sizes(const Space& space, double time);

 private:
  std::span<const FixedValue> fixed_;
  std::optional<Expression> initial_;
  bool varies_in_time_ = false;
  std::optional<double> time_;  ///< of the sizes
  std::vector<double> sizes_;
};

}  // namespace lobatto
