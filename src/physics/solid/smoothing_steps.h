#pragma once

#include "model/binding/materials.h"
#include "physics/solid/case.h"

namespace lobatto {

/// The factor on multigrid's number of smoothing steps, from a sample of the cells. Point smoothers are slow on
/// volume-preserving motions of a nearly incompressible material, and on the bending of stretched cells. More steps,
/// with fewer iterations, then cost less. Collective.
double smoothing_step_factor(const SolidCase& input, const Mesh& mesh, const MaterialMap& material_of);

}  // namespace lobatto
