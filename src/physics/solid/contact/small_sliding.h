#pragma once

#include <span>

#include "physics/solid/contact/point_state.h"
#include "physics/solid/contact/points.h"

namespace lobatto {

/// Between bodies, each point stays paired with what lay opposite it at the start, and keeps its normal. Throws
/// NoAnswer if an equilibrium has slid too far for that, or if the `displacements` of the nodes, which are empty at
/// small strain, have turned the faces too far. `when` starts the message. Collective.
void require_small_sliding(const ContactPoints& points, std::span<const PointState> states,
                           std::span<const Point> displacements, const std::string& when);

}  // namespace lobatto
