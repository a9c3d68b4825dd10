#pragma once

#include <memory>
#include <string_view>

#include "solvers/linear_solver.h"
#include "solvers/solution_basis.h"

namespace lobatto {

/// What a linear solver leaves to the next one on the same unknowns, such as that of a sweep's next point. It only
/// saves iterations: that solver holds its own operator's residual to the same tolerance.
struct WarmStart {
  std::shared_ptr<const Space> space;  ///< held, so that no other space gets its address
  SolutionBasis solutions{};

  /// It has been applied, so it holds all its data and no longer needs the model that it was made from. May be null.
  std::shared_ptr<Preconditioner> preconditioner = nullptr;
  LinearSolver::Memory memory{};
  int rebuilding_cost = 0;

  /// Where operators differ widely, trying the last preconditioner only wastes iterations. So each time in a row that
  /// it fails, twice as many solvers go without.
  int pause = 0, solvers_to_pause = 0;
};

/// The one for the equations that `role` names, on these unknowns. Null if the mesh has no SetUpCache, or if the
/// settings want results that do not depend on what ran before. Collective.
std::shared_ptr<WarmStart> warm_start_for(std::string_view role, const Dofs& dofs, const SolverSettings& settings);

}  // namespace lobatto
