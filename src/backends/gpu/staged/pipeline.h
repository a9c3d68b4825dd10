#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "backends/backend.h"
#include "backends/gpu/staged/basis_action.h"

namespace lobatto::staged {

/// May throw KernelFailure.
using MakeAction = std::function<std::unique_ptr<BasisAction>(GpuDevice&, const BasisTask&)>;

/// The strategy "VENDOR/name". It takes cells through the stages a chunk at a time, so that its scratch is bounded.
Strategy pipeline_strategy(std::shared_ptr<GpuDevice> device, std::string_view name, MakeAction make_action);

}  // namespace lobatto::staged
