#pragma once

#include "physics/solid/fields.h"

namespace lobatto {

/// Hooke's law, but for the cells that have a fitted_state. Between the quadrature points a stress may lie outside the
/// yield surface, and is then taken back onto it. The model must outlive the result.
SolidLaw plastic_law(const SolidModel& model);

/// The equivalent plastic strain, summed along the path. It is 0 in a solution that has no fitted_state.
Field plastic_strain_field(const SolidModel& model);

}  // namespace lobatto
