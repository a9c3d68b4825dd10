#pragma once

#include "problem/heat/reports.h"

namespace lobatto {

/// The heat that leaves through each entry's groups: what the loads take from their faces, by the operator's own rule,
/// and their share of the outflow at fixed nodes. So flows balance the sources as closely as the solve has converged.
/// The model and the state must outlive the result. Collective; so are its errors.
Reports bind_heat_flows(std::span<const ReportEntry> entries, const HeatModel& model,
                        const std::optional<HeatState>& state, int quadrature);

}  // namespace lobatto
