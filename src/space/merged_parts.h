#pragma once

#include <cstdint>
#include <span>

#include "space/parts.h"

namespace lobatto {

/// Makes one part of each pair, which is one part times the number of parts, plus the other. Every rank must give the
/// same pairs.
Parts merged_parts(Parts parts, std::span<const std::int64_t> pairs);

}  // namespace lobatto
