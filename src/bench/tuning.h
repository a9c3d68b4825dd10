#pragma once

#include "bench/bake_off.h"

namespace lobatto {

/// Times the candidate block shapes of the problem's kernel, and keeps the fastest for later runs. With BP3 it does the
/// same for the kernels of a multigrid solve at that degree, in the same classes of geometry. Collective.
void tune_block_shapes(const BakeOffSpec& spec, Backend& backend);

}  // namespace lobatto
