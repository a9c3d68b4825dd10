#pragma once

#include <span>
#include <vector>

#include "model/fields/field.h"
#include "model/sampling/batch.h"

namespace lobatto {

/// Each component's integral, by quadrature_with(shape, count). The sides of an entity are averaged. Collective.
std::vector<double> integrate(const Field& field, const NodalValues& solution, std::span<const Batch> batches,
                              int count);

}  // namespace lobatto
