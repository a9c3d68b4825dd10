// The analyses of linear elasticity that need both its statics and its modes. The case and the model must outlive the
// results. All functions are collective, and throw on every rank.
#pragma once

#include <memory>

#include "model/systems/modal.h"
#include "physics/solid/model.h"

namespace lobatto {

std::unique_ptr<PrestressedProblem> make_prestressed_modes(const Case& input, const SolidModel& model,
                                                           Backend& backend);

std::unique_ptr<BucklingProblem> make_solid_buckling(const Case& input, const SolidModel& model, Backend& backend);

std::unique_ptr<HarmonicProblem> make_driven_solid(const Case& input, const SolidModel& model, Backend& backend);

}  // namespace lobatto
