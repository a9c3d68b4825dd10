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

  /// f, in every row.
  virtual Array<double> load() = 0;

  /// Corrects a solution whose residual is small beside the right-hand side, but perhaps not beside the flows or forces
  /// in the body. `load` is what x was solved for.
  virtual RefinedSolution refine(LinearSolver& solver, const Array<double>& load, Loading loading, Array<double> x) = 0;
};

/// Solves some equations for these fixed values. It keeps their solver for as long as it is given the same equations,
/// which must live that long. It throws NoAnswer if it fails.
using LinearSolve = std::function<RefinedSolution(LinearEquations& equations, const SparseVector& fixed, Loading)>;

class LinearProblem : public LinearEquations {
 public:
  /// Most problems call `solve` once, on themselves. Others combine several solutions.
  virtual Solution solve(const LinearSolve& solve) = 0;
};

/// The normal equations of a least-squares fit to values at points.
class FitProblem : public LinearProblem {
 public:
  /// Over all ranks.
  virtual Index point_count() const = 0;
  /// If so, the matrix is regular however few the points are.
  virtual bool is_smoothed() const = 0;
  /// Where the case names the points.
  virtual Place place() const = 0;
  /// Of the last solution.
  virtual double rms_misfit() const = 0;
};

}  // namespace lobatto
