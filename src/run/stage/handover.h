#pragma once

#include <functional>
#include <vector>

#include "model/fields/solution.h"

namespace lobatto {

/// What a stage takes from the pass before it, and leaves to the next.
struct Handover {
  std::function<std::vector<Array<double>>(Dofs&)> guesses = nullptr;  ///< as Observer::guesses
  bool keeps_modes = false;
  std::vector<Solution> modes{};
};

}  // namespace lobatto
