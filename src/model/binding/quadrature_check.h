#pragma once

#include "mesh/mesh.h"
#include "model/case/case.h"

namespace lobatto {

/// The kinds of matrix that a continuous space has on a cell.
enum class CellMatrix { diffusion, elasticity, mass };

/// Throws an Error if the case's `quadrature` leaves a cell of the mesh with a spurious mode in one of these matrices:
/// a field other than a constant or a rigid motion that has no energy, or one that has no mass. Collective.
void check_quadrature(const Case& input, const Mesh& mesh, const std::vector<CellMatrix>& matrices);

}  // namespace lobatto
