// The loads on faces, as the host evaluates them.
#pragma once

#include <span>

#include "model/supports/resultant.h"
#include "physics/heat/model.h"

namespace lobatto {

/// Fills in the heat per area that a face's loads take out. `loads` is the index of `model.loads`.
void find_heat_loss(const HeatModel& model, const EntityIndex& loads, const FaceState& face,
                    std::span<Point> densities);

}  // namespace lobatto
