#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "results/observer.h"
#include "space/sparse_rows.h"

namespace lobatto {

class AdjointSolver;

/// What an analysis has found.
struct Result {
  std::optional<Error> failure;  ///< why there is no answer, if there is none
  /// Only for an analysis with one solution; a series gives its steps to the observer.
  std::optional<Solution> solution;
  std::vector<double> eigenvalues;
  std::vector<double> frequencies;
  std::vector<std::vector<double>> effective_masses;  ///< [mode][axis], of a solid
  std::optional<Summary::Fit> fit;
  std::optional<SparseRows> matrix;  ///< for `output.matrix`: the operator, with the identity at fixed entries
  /// Keeps the solver on the device, for the estimates of the errors. May be null.
  std::shared_ptr<AdjointSolver> adjoint;
  Totals totals;
  double setup_seconds = 0;
};

}  // namespace lobatto
