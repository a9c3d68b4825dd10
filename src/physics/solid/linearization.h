#pragma once

#include <functional>
#include <span>

#include "model/fields/observables.h"
#include "physics/solid/case.h"

namespace lobatto {

using LinearizationReport = std::function<ReportValue(const Solution&)>;

/// Binds a report `{linearize: FIELD, from, to}`, which gives the membrane stress, the bending stress, and their sum at
/// the worse end. At finite strain it works along the deformed line. Throws an Error if the line leaves the body. The
/// mesh must outlive the result. Collective.
LinearizationReport bind_linearization(const ReportEntry& entry, std::span<const Field> fields, const Mesh& mesh,
                                       int degree, Kinematics kinematics);

}  // namespace lobatto
