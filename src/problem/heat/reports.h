#pragma once

#include <optional>
#include <span>

#include "problem/heat/model.h"
#include "problem/results/observables.h"

namespace lobatto {

/// A solved heat problem, as reports see it.
struct HeatState {
  NodalValues solution;  ///< its time is that at which the loads were taken
  const FixedNodes& fixed;
  /// For each fixed node, the heat that leaves the body there: minus the residual, summed over the ranks that have it.
  std::span<const double> outflow;
};

bool reports_heat_flow(const Case& input);

/// The model must outlive the result, and so must `state`, which is read when a heat_flow is reported.
Observables heat_observables(const Case& input, const HeatModel& model, const std::optional<HeatState>& state);

}  // namespace lobatto
