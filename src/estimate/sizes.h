#pragma once

#include <span>

#include "model/fields/solution.h"

namespace lobatto {

double length_of_entries(std::span<const double> entries);

/// The root mean square of the field's vector or tensor, from a sample of the cells. Collective.
double sampled_scale(const Field& field, const Solution& solution);

}  // namespace lobatto
