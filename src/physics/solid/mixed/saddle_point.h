#pragma once

#include "physics/solid/mixed/pressure_blocks.h"
#include "solvers/linear_solver.h"

namespace lobatto {

/// Makes the system one for GMRES with a block-triangular preconditioner, whose iterations depend neither on the bulk
/// modulus nor on the size of the cells (Elman, Silvester and Wathen, 2014, chapter 9). Its approximation must be that
/// of A, on the displacements alone.
///
/// `blocks` are those of its form. `approximate` are the same with stored data of their own, which like the
/// approximation's are computed whenever the preconditioner is set up.
void solve_as_saddle_point(LinearSystem& system, const PressureBlocks& blocks, const PressureBlocks& approximate);

/// Keeps those iterations few in short time steps. `shift` is the factor of the mass in the approximation, and is read
/// at each set-up. `scale` is that of the forms. Call it right after solve_as_saddle_point. Collective.
void allow_for_inertia(LinearSystem& system, const MixedUnknowns& unknowns, double scale, const double* shift);

/// Throws an Error if supports enclose an incompressible body, which leaves the level of its pressure undetermined.
/// `blocks` are those of the undeformed body. Collective.
void require_determined_pressure(const SolidModel& model, const PressureBlocks& blocks, const Place& supports);

}  // namespace lobatto
