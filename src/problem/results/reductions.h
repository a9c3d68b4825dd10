#pragma once

#include <span>
#include <vector>

#include "problem/results/field.h"
#include "problem/sampling/batch.h"

namespace lobatto {

/// Each component's integral, by quadrature_with(shape, count). The sides of an entity are averaged. Collective.
std::vector<double> integrate(const Field& field, const NodalValues& solution, std::span<const Batch> batches,
                              int count);

}  // namespace lobatto
