#pragma once

#include <memory>

#include "backends/backend.h"

namespace lobatto {

/// "cpu": a fused kernel compiled for this term and this CPU, one cell to a SIMD lane.
Strategy host_fused_strategy(std::shared_ptr<Compiler> compiler, int vector_bytes);

}  // namespace lobatto
