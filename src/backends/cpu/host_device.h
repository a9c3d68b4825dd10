#pragma once

#include <memory>

#include "backends/device.h"

namespace lobatto {

/// The rank's own core and memory. Work runs as it is queued.
std::shared_ptr<Device> make_host_device();

}  // namespace lobatto
