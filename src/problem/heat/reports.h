#pragma once

#include <functional>
#include <span>
#include <vector>

#include "io/report_value.h"
#include "problem/heat/model.h"

namespace lobatto {

/// A solved heat problem, as reports see it.
struct HeatState {
  const Space& space;
  const FixedNodes& fixed;
  std::span<const double> temperature;  ///< HeatSolution::temperature
  std::span<const double> outflow;      ///< HeatSolution::outflow
};

/// Evaluates one report. Collective.
using HeatReport = std::function<ReportValue(const HeatState&)>;

/// The case's reports, in its order. Whatever can be wrong with them is found here, so call this before the solve. The
/// model must outlive them. Collective; so are its errors.
std::vector<HeatReport> bind_heat_reports(const Case& input, const HeatModel& model);

}  // namespace lobatto
