#pragma once

#include "mesh/mesh.h"
#include "problem/case/case.h"

namespace lobatto {

/// Throws an Error if the case's `quadrature` leaves a cell of the mesh with a spurious mode: a field other than a
/// constant or a rigid motion that has no energy, or, where the analysis has a mass matrix, one that has no mass.
/// Collective.
void check_quadrature(const Case& input, const Mesh& mesh);

}  // namespace lobatto
