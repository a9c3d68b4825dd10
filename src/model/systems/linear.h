#pragma once

#include <functional>

#include "model/systems/refinement.h"
#include "model/systems/system.h"

namespace lobatto {

enum class Loading { with_load, without_load };

/// K x = f in the rows that are not fixed.
class LinearEquations : public System {
 public:
  /// K, and what its preconditioner is made from.
  virtual LinearSystem matrix() = 0;

  /// The right-hand side f, including the fixed rows.
  virtual Array<double> load() = 0;

  /// Improves a solution by iterative refinement. Its residual is small beside the right-hand side, but perhaps not
  /// beside the flows or forces in the body. `load` is the right-hand side that x was solved for.
  virtual RefinedSolution refine(LinearSolver& solver, const Array<double>& load, Loading loading, Array<double> x) = 0;
};

/// Solves the equations with these fixed values. The solver is reused for as long as the same equations are passed, so
/// they must live that long. Throws NoAnswer if the solve fails.
using LinearSolve = std::function<RefinedSolution(LinearEquations& equations, const SparseVector& fixed, Loading)>;

class LinearProblem : public LinearEquations {
 public:
  /// Most problems call `solve` once, with themselves as the equations. Others combine several solutions.
  virtual Solution solve(const LinearSolve& solve) = 0;

  /// Reads the fixed values again, after a given field has changed. Returns false if the problem cannot, and must be
  /// made anew.
  virtual bool renew_fixed_values() { return false; }
};

/// The normal equations of a least-squares fit to values at points.
class FitProblem : public LinearProblem {
 public:
  /// The number of data points, over all ranks.
  virtual Index point_count() const = 0;
  /// Whether the fit has a smoothing term, which makes the matrix regular however few the points are.
  virtual bool is_smoothed() const = 0;
  /// Where the case names the points.
  virtual Place place() const = 0;
  /// The root mean square of the last solution's misfit at the points.
  virtual double rms_misfit() const = 0;
};

}  // namespace lobatto
