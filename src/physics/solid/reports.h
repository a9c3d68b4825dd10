#pragma once

#include "model/fields/observables.h"
#include "physics/solid/fields.h"

namespace lobatto {

/// The fields, the strain energy, the reactions and moments of supports, and linearised stresses. The model must
/// outlive the result.
Observables solid_observables(const SolidCase& input, const SolidModel& model, const SolidLaw& law);

}  // namespace lobatto
