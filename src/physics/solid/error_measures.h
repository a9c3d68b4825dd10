// What the estimates of errors need to know of a solid. The model must outlive the results.
#pragma once

#include <memory>

#include "model/fields/own_adjoints.h"
#include "physics/solid/model.h"

namespace lobatto {

/// As Observables::flux. At finite strain, the strain is Almansi's, which goes with the Cauchy stress.
Field stress_with_strain(const SolidModel& model, Field stress, bool is_finite);

std::shared_ptr<const OwnAdjoints> solid_adjoints(const Case& input, const SolidModel& model, bool is_finite);

}  // namespace lobatto
