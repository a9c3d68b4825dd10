#pragma once

#include <span>
#include <vector>

#include "model/fields/field.h"
#include "model/sampling/batch.h"

namespace lobatto {

/// The integral of each component, by quadrature_with(shape, count). An entity that is listed from several sides counts
/// with their mean. Collective.
std::vector<double> integrate(const Field& field, const NodalValues& solution, std::span<const Batch> batches,
                              int count);

}  // namespace lobatto
