#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <utility>

#include "backends/array.h"
#include "backends/gpu/gpu_device.h"

namespace lobatto::staged {

/// Device memory for the fields between stages. Terms on one stream run in turn, so they all use the same.
class Scratch {
 public:
  explicit Scratch(std::shared_ptr<GpuDevice> device) : device_(std::move(device)) {}

  /// For the work that is queued on the current stream before the next call.
  std::byte* reserve(Index bytes) {
    Array<std::byte>& memory = by_stream_.at(device_->stream_slot());
    if (memory.size() < bytes) {
      memory = {};  // the old and the new are never held together
      memory = Array<std::byte>(*device_, bytes);
    }
    return memory.data();
  }

  void release() { by_stream_ = {}; }

 private:
  std::shared_ptr<GpuDevice> device_;
  std::array<Array<std::byte>, GpuDevice::stream_slots> by_stream_;
};

}  // namespace lobatto::staged
