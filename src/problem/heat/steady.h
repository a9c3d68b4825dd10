#pragma once

#include <memory>
#include <optional>

#include "problem/heat/refinement.h"
#include "space/sparse_rows.h"

namespace lobatto {

struct HeatSolution {
  RefinedHeat refined;  ///< if the solve has converged
  SolveResult solve;
  double setup_seconds = 0;  ///< without compilation
  double solve_seconds = 0;
  std::optional<SparseRows> matrix;  ///< for `output.matrix`: the operator, with the identity at fixed nodes
};

/// For a model that is linear. Collective.
HeatSolution solve_steady_heat(const Case& input, const std::shared_ptr<HeatSpaces>& spaces);

}  // namespace lobatto
