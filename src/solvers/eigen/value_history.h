#pragma once

#include <vector>

namespace lobatto {

/// How a Ritz value has fallen in the iterations that have worked on it. From that it estimates how far the value has
/// yet to fall.
class ValueHistory {
 public:
  /// `energy` is that of the residual before the step; see SearchSpace::residual_energies().
  void observe(double before, double after, double energy);

  /// The sum of all later falls, if they go on shrinking as they have lately. Infinite until there
  /// have been enough, or if they do not shrink. A fall under `noise` counts as none.
  double error(double noise) const;

  /// Whether the residual's energy has stopped falling, as it does at round-off.
  bool has_come_to_rest() const;

 private:
  std::vector<double> falls_;
  std::vector<double> energies_;
};

}  // namespace lobatto
