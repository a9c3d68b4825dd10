#pragma once

#include <memory>
#include <optional>

#include "analysis/linear_solves.h"
#include "model/systems/loaded_state.h"
#include "solvers/eigen/load_factors.h"

namespace lobatto {

/// The static state that a buckling or prestressed analysis starts from. Everything is collective, and may throw
/// NoAnswer.
class LoadedBody {
 public:
  /// Solves for the state.
  LoadedBody(PrestressedProblem& problem, AnalysisContext& context);

  const LoadedState& state() const { return *state_; }
  /// They must not outlive this object.
  LoadForms forms() const;

  /// The solver of the static problem. Once only: its memory is freed with the result, unless it is needed below.
  std::shared_ptr<LinearSolver> lend_solver();

  /// Modes are found with the symmetric part of the loads' stiffness. This throws if the rest would change the
  /// eigenvalue of one, under `factor` times the loads.
  void require_conservative(const Array<double>& mode, double factor);

 private:
  AnalysisContext* context_;
  LinearProblem* statics_;
  std::shared_ptr<LinearSolves> solves_;
  std::unique_ptr<LoadedState> state_;
  std::optional<Operator<double>> skew_;
};

}  // namespace lobatto
