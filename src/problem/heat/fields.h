#pragma once

#include <memory>
#include <vector>

#include "problem/heat/model.h"
#include "problem/results/field.h"

namespace lobatto {

/// The conductivities. The model must outlive them.
std::shared_ptr<const MaterialFormulas> heat_formulas(const HeatModel& model, int quadrature);

/// temperature; heat_flux, which is -k grad T; heat_flux_magnitude; and heat_flux_x and so on, as far as the mesh's
/// space goes. The model must outlive them.
std::vector<Field> heat_fields(const HeatModel& model, std::shared_ptr<const MaterialFormulas> formulas);

Field temperature_field();
/// Half of k grad T . grad T.
Field energy_density_field(const HeatModel& model);

}  // namespace lobatto
