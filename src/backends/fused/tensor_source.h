#pragma once

#include <string>
#include <string_view>

#include "backends/fused/tensor_layout.h"

namespace lobatto {

/// Source text that defines `Kernel`, the fused kernel of a term on tensor cells, for the team in `team_header`.
/// Throws KernelFailure if a basis lacks the symmetry that the kernel relies on.
std::string tensor_kernel_source(const TermSpec& spec, const TensorLayout& layout, std::string_view team_header,
                                 bool separates_components);

}  // namespace lobatto
