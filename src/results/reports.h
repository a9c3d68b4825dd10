#pragma once

#include "model/fields/observables.h"

namespace lobatto {

/// Checks the derived reports of a stage. `earlier` has the reports of the stages before it, with zeros in place of
/// their numbers, and gains this one's, unless those are of modes.
void check_report_formulas(const Case& input, const Mesh& mesh, const Observables& observables,
                           std::vector<ReportValue>& earlier);

/// Binds the case's reports, in the case's order. Faults in their definitions are found here, so call this before the
/// solve. Derived reports are left at 0, for derive_reports. Collective, and throws on every rank.
Reports bind_reports(const Case& input, const Mesh& mesh, const Observables& observables);

}  // namespace lobatto
