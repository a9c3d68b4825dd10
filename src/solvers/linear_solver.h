#pragma once

#include <memory>
#include <optional>

#include "operators/diagonal.h"
#include "solvers/conjugate_gradients.h"
#include "solvers/multigrid.h"
#include "solvers/petsc_krylov.h"
#include "solvers/settings.h"

namespace lobatto {

/// Solves A x = b for a symmetric positive definite form, with 0 at its fixed entries. FP32 inside the preconditioner
/// needs the form to be scaled so that its larger entries are about 1. Everything is collective.
class LinearSolver {
 public:
  /// Starts compiling.
  LinearSolver(Form form, CoarseForms coarse_forms, const SolverSettings& settings);

  /// Sets the preconditioner up. Throws BadDiagonal.
  void prepare();

  Operator<double>& matrix() { return matrix_; }

  /// From x = 0. The result is judged by the residual recomputed from x, never by the iteration's own.
  SolveResult solve(const Array<double>& b, Array<double>& x);

 private:
  enum class Ending { reached, out_of_iterations, stalled, broke_down };

  std::unique_ptr<Preconditioner> make_preconditioner() const;
  void prepare_preconditioner();
  /// Moves to a sturdier preconditioner, if there is one.
  bool strengthen(const std::string& reason);

  Ending iterate(Array<double>& x, double norm, double target, double reference, int& iterations);
  Ending iterate_with_petsc(Array<double>& x, double reduction, int& iterations);
  double recompute_residual(const Array<double>& b, const Array<double>& x);
  double round_off_floor(const Array<double>& x);

  Form form_;
  CoarseForms coarse_forms_;
  SolverSettings settings_;
  bool careful_ = false;
  Operator<double> matrix_;
  Diagonal diagonal_;
  std::unique_ptr<Preconditioner> preconditioner_;
  std::optional<ConjugateGradients> cg_;
  std::unique_ptr<PetscKrylov> petsc_;
  Array<double> residual_;
};

}  // namespace lobatto
