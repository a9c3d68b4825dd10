#pragma once

#include <string>
#include <string_view>

#include "backends/fused/column_layout.h"

namespace lobatto {

/// Source text that defines `Kernel`, that of kernels/fused/columns.h, for the team in `team_header`. Throws
/// KernelFailure if the basis lacks the symmetry that the kernel relies on.
std::string column_kernel_source(const TermSpec& spec, const ColumnLayout& layout, std::string_view team_header);

}  // namespace lobatto
