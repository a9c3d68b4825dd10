#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "backends/fused/tensor_layout.h"

namespace lobatto {

/// The matrix that acts between folded lines (kernels/line.h). `parity` is 1 for values and -1 for derivatives.
std::vector<double> folded_matrix(const std::vector<double>& matrix, int rows, int columns, int parity, bool modal);

/// Such a matrix as kernels keep it.
std::vector<double> without_zeros(const std::vector<double>& folded, int columns);

/// How several threads share the law's work on one line, if they do.
enum class LineSharing { none, by_components, in_halves };

/// Source text that defines `Kernel`, the fused kernel of a term on tensor cells, for the team in `team_header`.
/// Throws KernelFailure if a basis lacks the symmetry that the kernel relies on.
std::string tensor_kernel_source(const TermSpec& spec, const TensorLayout& layout, std::string_view team_header,
                                 LineSharing sharing);

}  // namespace lobatto
