#pragma once

#include <optional>
#include <span>
#include <vector>

#include "problem/results/field.h"
#include "problem/sampling/batch.h"

namespace lobatto {

/// Each component's integral, by quadrature_with(shape, count). The sides of an entity are averaged. Collective.
std::vector<double> integrate(const Field& field, const NodalValues& solution, std::span<const Batch> batches,
                              int count);

enum class Extreme { max, min };

struct PlacedValue {
  double value = 0;
  std::optional<Point> place;  ///< none if the field is not finite somewhere; then the value is NaN
};

/// A scalar field's extreme over the entities' nodes, each seen from its own cell. Of the nodes that come within
/// 1e-9 of it, relative to the field's largest magnitude, the place is that with the least x, then y, then z.
/// Collective.
PlacedValue find_extreme(Extreme extreme, const Field& field, const NodalValues& solution,
                         std::span<const Batch> batches);

}  // namespace lobatto
