#pragma once

#include "model/fields/observables.h"
#include "physics/maxwell/model.h"

namespace lobatto {

/// The potential, its curl, their components and magnitudes, and the magnetic energy. The model must outlive them.
Observables maxwell_observables(const MaxwellModel& model);

}  // namespace lobatto
