#pragma once

#include <string_view>

#include "backends/fused/dense_fields.h"
#include "backends/fused/dense_layout.h"

namespace lobatto {

/// The fused kernel of a term on cells without a tensor basis, for the team in `team_header`. It takes its tables in
/// the term's precision.
DenseSource dense_kernel_source(const TermSpec& spec, const DenseLayout& layout, std::string_view team_header);

}  // namespace lobatto
