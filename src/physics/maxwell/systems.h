// The model must outlive the results. Both functions start compiling the kernels, and are collective.
#pragma once

#include <memory>

#include "model/systems/linear.h"
#include "model/systems/modal.h"
#include "physics/maxwell/model.h"

namespace lobatto {

/// A steady magnetic field.
std::unique_ptr<LinearProblem> make_magnetostatics(const MaxwellModel& model, Backend& backend);

/// curl (1/mu curl E) = lambda eps E, without the modes that have no curl.
std::unique_ptr<ModalProblem> make_cavity_modes(const MaxwellModel& model, Backend& backend);

}  // namespace lobatto
