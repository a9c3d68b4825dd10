#pragma once

#include <functional>

#include "backends/backend.h"

namespace lobatto {

/// The median time of one call of `work`, after a warm-up, with the device synchronised and by the slowest rank.
/// `reset` comes before each timed batch of calls. Collective.
double median_seconds(
    Backend& backend, const std::function<void()>& work, const std::function<void()>& reset = [] {});

}  // namespace lobatto
