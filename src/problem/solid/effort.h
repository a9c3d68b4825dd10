#pragma once

#include "problem/binding/materials.h"

namespace lobatto {

/// What multigrid's smoothing steps are multiplied by, from a sample of the cells. Point smoothers are slow on motions
/// that keep the volume of a nearly incompressible material, or that bend stretched cells; more steps, with fewer
/// iterations, then cost less. Collective.
double smoothing_effort(const Case& input, const Mesh& mesh, const MaterialMap& material_of);

}  // namespace lobatto
