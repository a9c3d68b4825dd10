// A GPU's kernels are compared with the plain reference the first time that they run on a kind of card.
#pragma once

#include <memory>

#include "backends/backend.h"
#include "backends/gpu/gpu_device.h"

namespace lobatto {

/// The same strategies, but a kernel that differs is a KernelFailure, so its term falls back. A term whose law takes
/// any numbers has its own kernel checked. For any other, its family of kernels is checked once with a Mixture law.
/// Collective.
Chain checked_on_first_use(Chain chain, const std::shared_ptr<GpuDevice>& device, const Communicator& communicator);

}  // namespace lobatto
