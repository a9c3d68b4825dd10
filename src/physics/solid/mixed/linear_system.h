// Linear elasticity with pressure unknowns. The solid must outlive the results. All functions are collective.
#pragma once

#include "physics/solid/discrete.h"
#include "solvers/eigen/eigensolver.h"
#include "solvers/linear_solver.h"

namespace lobatto {

/// The stiffness plus `shift` times the mass, with its preconditioner.
LinearSystem mixed_system(const DiscreteSolid& solid, double shift = 0);

/// The stiffness, with the blocks of any pressures.
Form whole_stiffness(const DiscreteSolid& solid);

/// Free vibration.
Eigenproblem mixed_eigenproblem(const DiscreteSolid& solid);

/// What the pressures' equations add to the thermal load. Empty if there are none.
std::vector<SubOperator> thermal_dilatation(const DiscreteSolid& solid);

/// With stored data of their own, and the fewest points that serve a preconditioner.
PressureBlocks approximate_pressure_blocks(const DiscreteSolid& solid);

}  // namespace lobatto
