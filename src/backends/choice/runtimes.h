#pragma once

#include <utility>

#include "backends/gpu/gpu_device.h"
#include "base/communicator.h"

namespace lobatto {

/// In the order in which they are tried, with the first word of their backends' names.
inline constexpr std::pair<Vendor, const char*> gpu_vendors[] = {{Vendor::cuda, "cuda"}, {Vendor::hip, "hip"}};

/// A vendor's runtime as the first rank that cannot use it finds it, or this rank's own if all can. It counts as
/// installed if any rank has it. Collective.
GpuRuntime agreed_runtime(Vendor vendor, const Communicator& communicator);

}  // namespace lobatto
