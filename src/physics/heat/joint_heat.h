#pragma once

#include "physics/heat/spaces.h"

namespace lobatto {

/// Adds to a load the heat that a coupled physics sets free in inner faces. Where those have a thermal resistance, each
/// side gets half. Collective.
void add_joint_heat(Form& load, const HeatSpaces& spaces, int points, double scale);

}  // namespace lobatto
