#pragma once

#include <memory>
#include <optional>

#include "operators/diagonal.h"
#include "solvers/conjugate_gradients.h"
#include "solvers/multigrid.h"
#include "solvers/petsc_krylov.h"
#include "solvers/settings.h"

namespace lobatto {

/// Finite unless an entry is not, or is close to overflowing. Collective.
double one_norm(const Dofs& dofs, const Array<double>& vector);

/// Solves A x = b for a symmetric positive definite form, with 0 at its fixed entries. FP32 inside the preconditioner
/// needs the form to be scaled so that its larger entries are about 1. Everything is collective.
class LinearSolver {
 public:
  /// Starts compiling.
  LinearSolver(Form form, CoarseForms coarse_forms, const SolverSettings& settings);

  /// Sets the preconditioner up. Throws BadDiagonal.
  void prepare();

  Operator<double>& matrix() { return matrix_; }

  /// From x = 0, for a b of finite one_norm. The residual that is reported, and held to rtol, is recomputed from x.
  SolveResult solve(const Array<double>& b, Array<double>& x);

 private:
  /// `reached` means that what is left above the target is round-off; `advanced` promises nothing.
  enum class Ending { reached, advanced, out_of_iterations, stalled, broke_down };

  std::unique_ptr<Preconditioner> make_preconditioner() const;
  void measure_diagonal();
  void prepare_iteration();
  void prepare_preconditioner();
  /// Moves to a sturdier preconditioner, if there is one.
  bool strengthen(const std::string& reason);

  /// For the right-hand side `factor` b.
  SolveResult solve_scaled(double factor, const Array<double>& b, Array<double>& x);
  Ending iterate(Array<double>& x, double norm, double target, double reference, int& iterations);
  Ending iterate_with_petsc(Array<double>& x, double reduction, int& iterations);

  double norm_of(const Array<double>& vector) const;
  double recompute_residual(double factor, const Array<double>& b, const Array<double>& x);
  /// Where coefficients differ hugely the strong rows make up b, and a residual of rtol |b| says nothing of the others.
  double target_for_weak_rows(const Array<double>& x) const;
  double round_off_floor(const Array<double>& x) const;

  Form form_;
  CoarseForms coarse_forms_;
  SolverSettings settings_;
  SmootherChoice smoother_;
  bool careful_ = false;
  Operator<double> matrix_;
  Diagonal diagonal_;
  Array<double> diagonal_entries_;  ///< 0 where fixed
  double weak_diagonal_ = 0;        ///< their harmonic mean
  std::unique_ptr<Preconditioner> preconditioner_;
  std::optional<ConjugateGradients> cg_;
  std::unique_ptr<PetscKrylov> petsc_;
  Array<double> residual_;
};

}  // namespace lobatto
