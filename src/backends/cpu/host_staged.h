#pragma once

#include "backends/backend.h"

namespace lobatto {

/// "cpu/ref": one cell at a time, in plain loops. Every other strategy is tested against it.
Strategy host_reference_strategy();

/// "cpu/staged": the same stages for a batch of cells, one to a SIMD lane, built ahead of time for any size.
/// `vector_bytes` sets the layout of point data.
Strategy host_staged_strategy(int vector_bytes);

}  // namespace lobatto
