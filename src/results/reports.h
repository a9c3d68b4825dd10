#pragma once

#include "model/fields/observables.h"

namespace lobatto {

/// Binds the case's reports, in the case's order. Faults in their definitions are found here, so call this before the
/// solve. Collective, and throws on every rank.
Reports bind_reports(const Case& input, const Mesh& mesh, const Observables& observables);

}  // namespace lobatto
