#pragma once

#include <optional>
#include <string>

#include "backends/term.h"

namespace lobatto {

/// The kernel of kernels/fused/dense_cells.h for one term.
struct CellKernel {
  std::string source;  ///< defines `Kernel`, its `Team` and its `matrices`
  int cells = 0;       ///< of a block, and so its threads
  int shared_bytes = 0;
};

/// None if a cell is too much for one thread.
std::optional<CellKernel> cell_kernel_for(const TermSpec& spec);

}  // namespace lobatto
