#pragma once

#include <span>

#include "base/communicator.h"

namespace lobatto {

/// The standing rank whose key comes first in dictionary order, the lowest among equals; -1 if no rank stands. Keys
/// have one length on all ranks, and no NaN. Collective.
int rank_with_least(const Communicator& communicator, bool standing, std::span<const double> key);

}  // namespace lobatto
