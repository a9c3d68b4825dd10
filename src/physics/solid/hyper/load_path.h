#pragma once

#include <memory>

#include "model/systems/load_path.h"
#include "physics/solid/hyper/materials.h"

namespace lobatto {

/// The case and the model must outlive the result. Starts compiling the kernels. Collective, and throws on every rank.
std::unique_ptr<LoadPathProblem> make_load_path(const SolidCase& input, const HyperelasticModel& model,
                                                Backend& backend);

}  // namespace lobatto
