// Linear elasticity. The case and the model must outlive the results. Both functions are collective, and throw on every
// rank.
#pragma once

#include <memory>

#include "model/systems/linear.h"
#include "model/systems/modal.h"
#include "physics/solid/discrete.h"

namespace lobatto {

/// K u = f, with u given along the restraints.
std::unique_ptr<LinearProblem> make_elastic_statics(const Case& input, const SolidModel& model,
                                                    std::shared_ptr<DiscreteSolid> solid);

/// Free vibration: K u = omega^2 M u.
std::unique_ptr<ModalProblem> make_solid_modes(const Case& input, const SolidModel& model,
                                               std::shared_ptr<DiscreteSolid> solid);

}  // namespace lobatto
