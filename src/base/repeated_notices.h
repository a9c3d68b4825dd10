#pragma once

namespace lobatto::log {

/// From now on, a notice is not given again. The points of a sweep, or the passes of a run, would otherwise repeat each
/// other's.
void drop_repeated_notices();

}  // namespace lobatto::log
