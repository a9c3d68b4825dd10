#pragma once

#include <functional>

#include "backends/backend.h"

namespace lobatto {

enum class Timing { quick, thorough };

/// The median time of one call of `work` on the slowest rank, after a warm-up, with the device synchronised. `reset`,
/// if given, is called before each timed batch of calls. Collective.
double median_seconds(Backend& backend, const std::function<void()>& work, Timing timing = Timing::thorough,
                      const std::function<void()>& reset = {});

}  // namespace lobatto
