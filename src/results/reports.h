#pragma once

#include "model/fields/observables.h"

namespace lobatto {

/// Checks the derived reports of a stage. `earlier` has the reports of the stages before it, with zeros in place of
/// their numbers, and gains this one's, unless those are of modes or frequencies.
void check_report_formulas(const Case& input, const Mesh& mesh, const Observables& observables,
                           std::vector<ReportValue>& earlier);

/// Binds some of a case's reports, in their order. Faults in their definitions are found here, so call this before the
/// solve. Derived reports are left at 0, for derive_reports. Collective, and throws on every rank.
Reports bind_reports(std::span<const ReportEntry> entries, int quadrature, const Mesh& mesh,
                     const Observables& observables);

/// The same for all of them.
inline Reports bind_reports(const Case& input, const Mesh& mesh, const Observables& observables) {
  return bind_reports(input.reports, input.quadrature.value, mesh, observables);
}

}  // namespace lobatto
