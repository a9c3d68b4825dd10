#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "mesh/sparse_rows.h"
#include "problem/heat/spaces.h"

namespace lobatto {

struct HeatSolution {
  Array<double> rise;  ///< over the model's datum
  /// For each of FixedNodes::nodes, the heat that leaves the body there: the load less the operator times the
  /// temperature, summed over the ranks that have the node.
  std::vector<double> outflow;
  SolveResult solve;
  double setup_seconds = 0;  ///< without compilation
  double solve_seconds = 0;
  std::optional<SparseRows> matrix;  ///< for `output.matrix`: the operator, with the identity at fixed nodes
};

/// For a model that is linear. Collective.
HeatSolution solve_steady_heat(const Case& input, const std::shared_ptr<HeatSpaces>& spaces);

}  // namespace lobatto
