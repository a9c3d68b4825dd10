#pragma once

#include <array>
#include <vector>

#include "problem/heat/reports.h"

namespace lobatto {

/// This rank's entities by dimension, ascending.
using AskedEntities = std::array<std::vector<Entity>, 4>;

/// The asked entities' part of the heat that leaves at the nodes that one entry of HeatModel::fixed has won.
///
/// A node's outflow is the sum over its faces of the integral of its basis function times the normal flux. Where only
/// some of those faces are asked for, each takes that integral of the computed flux, and what is left is shared by
/// measure. Disjoint groups thus add up to the whole, and each converges as fast as the flux does. Collective.
double fixed_outflow(const HeatModel& model, int entry, const HeatState& state, const AskedEntities& asked,
                     int quadrature);

}  // namespace lobatto
