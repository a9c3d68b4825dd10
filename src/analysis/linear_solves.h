#pragma once

#include <optional>

#include "analysis/context.h"
#include "solvers/solution_basis.h"

namespace lobatto {

/// Makes a problem's solves. Consecutive solves of the same equations share a solver. Everything is collective.
class LinearSolves {
 public:
  /// If the problem `is_repeated` with other given fields, each solve starts from the solutions before it.
  LinearSolves(const LinearProblem& problem, AnalysisContext& context, bool is_repeated = false)
      : problem_(&problem), context_(&context), is_repeated_(is_repeated) {}

  /// The solves of the problem's own equations will start from this approximate solution.
  void start_near(Array<double> guess);

  /// As LinearSolve.
  RefinedSolution solve(LinearEquations& equations, const SparseVector& fixed, Loading loading);

  /// That of the last solve.
  LinearSolver& solver() { return *solver_; }

  /// Call it after a given field in the matrix has changed.
  void renew_matrix();

 private:
  void make_solver();
  /// A checkpoint does not hold them, so a run that must repeat bit for bit goes without.
  bool keeps_solutions() const { return is_repeated_ && !context_->input.solver.deterministic; }
  SolveResult iterate(const Array<double>& b, Array<double>& x);
  /// Adds `factor` times K times the fixed values to b, in every row.
  void add_product(double factor, const SparseVector& fixed, Array<double>& b);
  void require_finite(const Array<double>& vector) const;
  NoAnswer failure() const;

  const LinearEquations* problem_;
  AnalysisContext* context_;
  bool is_repeated_;
  LinearEquations* equations_ = nullptr;
  std::optional<LinearSolver> solver_;
  bool has_approximation_ = false;
  bool has_guess_ = false;
  SolutionBasis solutions_;
};

}  // namespace lobatto
