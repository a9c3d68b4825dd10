#pragma once

#include "model/binding/materials.h"
#include "physics/solid/case.h"

namespace lobatto {

/// What multigrid's smoothing steps are multiplied by, from a sample of the cells. Point smoothers are slow on motions
/// that keep the volume of a nearly incompressible material, or that bend stretched cells; more steps, with fewer
/// iterations, then cost less. Collective.
double smoothing_effort(const SolidCase& input, const Mesh& mesh, const MaterialMap& material_of);

}  // namespace lobatto
