#pragma once

#include <memory>
#include <vector>

#include "estimate/answer.h"
#include "model/fields/observables.h"

namespace lobatto {

class AdjointSolver;
struct CellErrors;

/// One solution, and the answers that have been read from it. The estimators fill in the answers' errors, and `whole`.
struct Evidence {
  const Case& input;
  const Mesh& mesh;
  const Observables& observables;
  const Solution& solution;
  /// No derived report is among them. There may be none, if only `whole` is needed.
  std::vector<Answer> answers;
  /// The error of the solution as a whole: the energy of the error over that of the solution, in one entry.
  ErrorEstimate& whole;
  AdjointSolver* adjoint = nullptr;  ///< null if the analysis has none
  /// The estimates will decide where to refine. They may then take more time, such as an adjoint for each answer.
  bool guides_refinement = false;
  /// Set by estimate_space_errors, unless the physics has no flux.
  std::shared_ptr<const CellErrors> cell_errors = nullptr;
  /// The vertices at which the flux is continuous. Set like `cell_errors`, unless they are known from an earlier mode.
  std::shared_ptr<const Space> vertices = nullptr;
};

}  // namespace lobatto
