#pragma once

#include <optional>
#include <span>

#include "model/fields/field.h"
#include "model/sampling/batch.h"

namespace lobatto {

enum class Extreme { max, min };

struct PlacedValue {
  double value = 0;
  std::optional<Point> place;  ///< none if the field is not finite at some node; then the value is NaN
};

/// Finds a scalar field's extreme over the entities, each seen from its own cell, to 1e-10 of the field's largest
/// magnitude. Nodes and peaks within 1e-9 of that magnitude of the extreme count as tied, and the one with the least x,
/// then y, then z is reported. Collective.
///
/// One pass over the nodes gives each entity a bound. Only entities whose bounds exceed the best value are searched.
PlacedValue find_extreme(Extreme extreme, const Field& field, const NodalValues& solution,
                         std::span<const Batch> batches);

}  // namespace lobatto
