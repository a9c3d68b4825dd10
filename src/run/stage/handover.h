#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "model/fields/solution.h"

namespace lobatto {

struct CellErrors;

/// What a stage takes from the pass before it, and leaves to the next.
struct Handover {
  std::function<std::vector<Array<double>>(Dofs&)> guesses = nullptr;  ///< as Observer::guesses
  bool keeps_modes = false;
  std::vector<Solution> modes{};
  std::vector<std::shared_ptr<const CellErrors>> cell_errors{};  ///< as StageEstimator::cell_errors()
};

}  // namespace lobatto
