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

/// A scalar field's extreme over the entities, each seen from its own cell, to 1e-10 of the field's largest magnitude.
/// Of the nodes and peaks that come within 1e-9 of that magnitude of it, the place is that with the least x, then y,
/// then z. Collective.
///
/// One pass over the nodes gives each entity a bound. Only those whose bounds pass the best value are searched.
PlacedValue find_extreme(Extreme extreme, const Field& field, const NodalValues& solution,
                         std::span<const Batch> batches);

}  // namespace lobatto
