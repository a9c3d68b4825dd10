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
  std::vector<double> remainder{};  ///< what x lacks, if that matters
  SparseVector reactions{};         ///< as in Solution
  SolveResult corrections{.converged = true};
  double flows = 0;  ///< as in IterativeRefinement::Result

  /// On the host, with the datum that x is measured from.
  Solution on_host(const Dofs& dofs, double datum = 0) &&;
};

/// Collects what IterativeRefinement has left. `residual` is that of x, in equations that are multiplied by `scale`.
RefinedSolution refined_solution(const Dofs& dofs, Array<double> x, const Array<double>& residual, double scale,
                                 IterativeRefinement::Result result);

/// r = K x - f in every row, where K is the solver's form. Collective.
void linear_residual(LinearSolver& solver, const Array<double>& load, const Array<double>& x, Array<double>& r);

/// Refines a solution of K x = f for a K whose terms on cells give 0 for a constant, as those of conduction and
/// elasticity do. `load` is f to within the rounding of K x, and `exact_load` is called only where that is too coarse.
/// `least_load` is as for IterativeRefinement. Collective.
RefinedSolution refine_linear(LinearSolver& solver, double scale, const Array<double>& load,
                              const std::function<Array<double>()>& exact_load, Array<double> x,
                              double least_load = std::numeric_limits<double>::infinity());

}  // namespace lobatto
