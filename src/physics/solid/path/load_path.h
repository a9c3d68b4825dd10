#pragma once

#include <functional>
#include <memory>

#include "physics/solid/discrete.h"
#include "physics/solid/path/internal_forces.h"

namespace lobatto {

/// What a path needs to know of a solid's materials and contacts.
struct PathRecipe {
  /// Makes the internal forces, the material's first. The solid outlives them.
  std::function<InternalForcesList(DiscreteSolid& solid)> terms;
  /// As System::explain_bad_numbers.
  std::function<void()> explain_bad_numbers;
};

/// The case and the model must outlive the result. Starts compiling the kernels. Collective, and throws on every rank.
std::unique_ptr<LoadPathProblem> make_load_path(const SolidCase& input, const SolidModel& model, PathRecipe recipe,
                                                Backend& backend);

}  // namespace lobatto
