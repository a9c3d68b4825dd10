#pragma once

#include "model/fields/observables.h"

namespace lobatto {

/// The case's reports, in its order. Whatever can be wrong with them is found here, so call this before the solve.
/// Collective; so are its errors.
Reports bind_reports(const Case& input, const Mesh& mesh, const Observables& observables);

}  // namespace lobatto
