#pragma once

#include "base/communicator.h"

namespace lobatto {

/// OpenBLAS maps a workspace at its first use. If a limit on memory forbids that, it retries for ever, or in later
/// versions exits. This makes it do so now, or throws for lack of memory. Collective.
void reserve_blas_workspace(const Communicator& communicator);

}  // namespace lobatto
