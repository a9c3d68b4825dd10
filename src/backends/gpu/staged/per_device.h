#pragma once

#include <map>
#include <memory>

#include "backends/gpu/gpu_device.h"

namespace lobatto::staged {

/// The one Resource that a device's terms share. It goes with the last of them, so set-up leaves nothing behind.
template <class Resource>
std::shared_ptr<Resource> per_device(const std::shared_ptr<GpuDevice>& device) {
  static std::map<const GpuDevice*, std::weak_ptr<Resource>> known;
  std::weak_ptr<Resource>& entry = known[device.get()];
  std::shared_ptr<Resource> resource = entry.lock();
  if (!resource) entry = resource = std::make_shared<Resource>(device);
  return resource;
}

}  // namespace lobatto::staged
