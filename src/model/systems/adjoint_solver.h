#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/systems/system.h"
#include "solvers/linear_solver.h"

namespace lobatto {

/// Solves adjoint problems roughly, with the operator and the preconditioner of a problem that has been solved. It
/// neither logs nor changes the solver. Vectors are [node][component], on the host. Everything is collective.
class AdjointSolver {
 public:
  struct Effort {
    double tolerance;  ///< on the energy of a step, over that of the solution
    int most_iterations;
  };

  /// Null if the solver does not suit. `scale` is as System::scale.
  static std::shared_ptr<AdjointSolver> of(LinearSolver& solver, double scale);
  AdjointSolver(LinearSolver& solver, double scale) : solver_(&solver), scale_(scale) {}

  /// Holds on to something that the solver needs. It is let go of after all that was kept before it.
  void keep(std::shared_ptr<void> owner);

  /// Whether its unknowns are the values of this solution.
  bool serves(const Solution& solution) const;

  /// For a functional with these derivatives by the nodal values. Gives nothing if the effort is not enough.
  std::optional<std::vector<double>> for_load(const std::vector<double>& load, Effort effort);

  /// For the work that the supports and springs at some nodes do on a `motion` which strains no cell. `is_reported` is
  /// [node].
  std::optional<std::vector<double>> for_flow(std::vector<double> motion, const std::vector<std::int32_t>& is_reported,
                                              Effort effort);

 private:
  /// Improves x, whose residual is r. With a `first_energy`, that is the energy of x, and the steps take from it.
  std::optional<std::vector<double>> iterate(Array<double> x, Array<double> r, std::optional<double> first_energy,
                                             Effort effort);

  LinearSolver* solver_;
  double scale_;
  std::shared_ptr<void> kept_;
};

}  // namespace lobatto
