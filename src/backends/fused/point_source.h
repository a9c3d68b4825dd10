#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "backends/term.h"

namespace lobatto {

/// A fused kernel at points (kernels/points/fused.h). Sizes count numbers.
struct PointKernelSource {
  /// Defines `Kernel`, and on tensor cells `line_tables`.
  std::string text;
  std::vector<double> tables;  ///< on other cells, to be passed to the kernel
  int spare = 0;               ///< where the fields' coefficients end in the scratch: a multiple of 16 bytes
  int spare_size = 0;          ///< how much the kernel needs after that
  int lines = 1;               ///< of the longest series
  int output_length = 1;       ///< of the longest output's series
  bool has_output_slopes = false;
};

/// `crew` is the header of the code that runs it.
PointKernelSource point_kernel_source(const TermSpec& spec, std::string_view crew);

}  // namespace lobatto
