// Where a pressure jumps, the stress is bounded, but its limit depends on the way there. That looks the same at every
// scale, so polynomials overshoot by the same part of the jump on every mesh, and a finer solve does not show it.
#pragma once

#include <optional>

#include "estimate/singular/imbalance.h"

namespace lobatto {

struct Overshoot {
  Point at{};
  double error = 0;  ///< in the answer's units
  /// The cells there are so much smaller than the loaded faces that a peak in them can be no other than the jump's.
  bool is_isolated = false;
  std::vector<TouchingCell> cells{};  ///< this rank's there
};

/// `cells` are this rank's at a spot. Collective.
bool is_on_loaded_face(std::span<const TouchingCell> cells, const Conditions& conditions);

/// That of a stress or a strain, if the pressure jumps at the spot. Collective.
std::optional<Overshoot> overshoot_at(const Spot& spot, const Neighbourhood& around, const Conditions& conditions,
                                      const Answer& answer);

/// Adds it to the answer's error, and to the shares of its cells. Collective.
void allow_for(const Overshoot& overshoot, const Answer& answer, const Mesh& mesh);

}  // namespace lobatto
