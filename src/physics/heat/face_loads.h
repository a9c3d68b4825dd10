// The loads on faces, as the host evaluates them.
#pragma once

#include <span>

#include "model/supports/resultant.h"
#include "physics/heat/model.h"

namespace lobatto {

/// Fills in the heat per area that a face's loads take out. `loads` are its entries in an index of `model.loads`.
void find_heat_loss(const HeatModel& model, std::span<const EntityIndex::Entry> loads, const FaceState& face,
                    std::span<Point> densities);

/// Whether that reads the face's positions.
bool loads_vary_in_space(const HeatModel& model);

}  // namespace lobatto
