#pragma once

#include <optional>
#include <span>

#include "problem/heat/model.h"
#include "problem/results/observables.h"

namespace lobatto {

/// A solved heat problem, as reports see it.
struct HeatState {
  const Space& space;
  const FixedNodes& fixed;
  std::span<const double> temperature;  ///< over all of this rank's nodes
  /// For each fixed node, the heat that leaves the body there: minus the residual, summed over the ranks that have it.
  std::span<const double> outflow;
  double time = 0;  ///< at which the loads were taken

  NodalValues values() const { return {&space, temperature, 1, time}; }
};

/// The model must outlive the result, and so must `state`, which is read when a heat_flow is reported.
Observables heat_observables(const Case& input, const HeatModel& model, const std::optional<HeatState>& state);

}  // namespace lobatto
