#pragma once

#include <functional>
#include <optional>

#include "model/systems/refinement.h"
#include "physics/heat/accurate_balance.h"
#include "solvers/iterative_refinement.h"

namespace lobatto {

/// Gives a solution's heat flows their digits; see IterativeRefinement. Everything is collective.
class HeatRefinement final : private RefinableSystem {
 public:
  /// Sets r to the residual at x in every row, and makes the solver's form the Jacobian there.
  using Residual = std::function<void(const Array<double>& x, Array<double>& r)>;

  /// The equations are multiplied by `scale`. The references must outlive this.
  HeatRefinement(const HeatCase& input, HeatSpaces& spaces, LinearSolver& solver, double scale, Residual residual);

  /// A row of a transient, whose residual must be that of the equation itself.
  struct Present {
    Instant instant;
    const Array<double>* rise = nullptr;
    const Array<double>* storage = nullptr;  ///< the rate at which heat is stored, in every row
    double flows = 0;                        ///< a size of the nodal flows below which their digits do not matter
  };

  RefinedSolution refine_steady(Array<double> rise);
  /// It works on a copy, so what is reported does not change the next steps.
  RefinedSolution refine_row(const Present& present);
  /// The residual of a rise that is given, not solved for; accurate where that matters.
  void find_residual(const Present& present, Array<double>& r);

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
  std::optional<Present> present_;
  Array<double> refined_;  ///< while it is refined
};

}  // namespace lobatto
