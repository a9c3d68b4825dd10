#pragma once

#include "problem/heat/reports.h"

namespace lobatto {

/// The heat that leaves through the entry's groups: what the loads take from their faces, by the operator's own rule,
/// and their share of the outflow at fixed nodes. So flows balance the sources as closely as the solve has converged.
/// Collective; so are its errors.
HeatReport bind_heat_flow(const ReportEntry& entry, const HeatModel& model, int quadrature);

}  // namespace lobatto
