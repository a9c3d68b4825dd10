#pragma once

#include <functional>
#include <optional>

#include "model/systems/refinement.h"
#include "physics/heat/accurate_balance.h"
#include "solvers/iterative_refinement.h"

namespace lobatto {

/// Refines a solution until its heat flows are accurate; see IterativeRefinement. All methods are collective.
class HeatRefinement final : private RefinableSystem {
 public:
  /// Sets r to the residual at x in every row, and makes the solver's form the Jacobian there.
  using Residual = std::function<void(const Array<double>& x, Array<double>& r)>;

  /// The equations are multiplied by `scale`. The references must outlive this.
  HeatRefinement(const HeatCase& input, HeatSpaces& spaces, LinearSolver& solver, double scale, Residual residual);

  /// The state of a transient at a reported step. The residual there must be that of the heat equation itself.
  struct CurrentState {
    StageTime stage_time;
    const Array<double>* rise = nullptr;
    const Array<double>* storage = nullptr;  ///< the rate at which heat is stored, in every row
    double flows = 0;                        ///< nodal flows smaller than this need no relative accuracy
  };

  RefinedSolution refine_steady(Array<double> rise);
  /// Refines a copy of the state, so that reporting does not change the later steps.
  RefinedSolution refine_step(const CurrentState& current);
  /// The residual of a rise that is given, not solved for. Uses the accurate evaluation if rounding would spoil it.
  void find_residual(const CurrentState& current, Array<double>& r);

 private:
  RefinedSolution refine(std::optional<double> flows);
  void residual(const Array<double>& x, Array<double>& r) override { residual_(x, r); }
  double accurate_residual(const Array<double>& x, Array<double>& r, Array<double>& of_cells) override;

  const HeatCase* input_;
  HeatSpaces* spaces_;
  double scale_;
  Residual residual_;
  IterativeRefinement refinement_;
  std::optional<AccurateBalance> balance_;  ///< made when first needed
  std::optional<CurrentState> current_;
  Array<double> refined_;  ///< the rise that is being refined
};

}  // namespace lobatto
