#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "model/fields/solution.h"
#include "solvers/iterative_refinement.h"

namespace lobatto {

/// A solution on the device whose residual is small beside the flows or forces in the body; see IterativeRefinement.
struct RefinedSolution {
  Array<double> x;
  std::vector<double> remainder{};  ///< the low-order part of x; empty if it is not needed
  SparseVector reactions{};         ///< as in Solution
  SolveResult corrections{.converged = true};
  double flows = 0;  ///< as in IterativeRefinement::Result

  /// Copies the solution to the host, and adds the datum that x is relative to.
  Solution on_host(const Dofs& dofs, double datum = 0) &&;
};

/// Packs the result of IterativeRefinement. `residual` is that of x, in equations that are multiplied by `scale`.
RefinedSolution refined_solution(const Dofs& dofs, Array<double> x, const Array<double>& residual, double scale,
                                 IterativeRefinement::Result result);

/// r = K x - f in every row, where K is the solver's form. Collective.
void linear_residual(LinearSolver& solver, const Array<double>& load, const Array<double>& x, Array<double>& r);

/// Refines a solution of K x = f. The cell terms of K must give 0 for a constant, as in conduction and elasticity.
/// `load` is f to within the rounding of K x; `exact_load` is called only if that is not accurate enough. `least_load`
/// is passed to IterativeRefinement. Collective.
RefinedSolution refine_linear(LinearSolver& solver, double scale, const Array<double>& load,
                              const std::function<Array<double>()>& exact_load, Array<double> x,
                              double least_load = std::numeric_limits<double>::infinity());

}  // namespace lobatto
