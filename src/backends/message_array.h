#pragma once

#include <optional>

#include "backends/array.h"

namespace lobatto {

/// Memory that both MPI and a device's loops can use: the device's own where that works, else pinned on the host.
template <class T>
class MessageArray {
 public:
  MessageArray() = default;
  MessageArray(Device& device, Index size) {
    if (device.sends_from_device()) {
      own_ = Array<T>(device, size);
    } else {
      pinned_.emplace(device, size);
    }
  }

  T* data() { return pinned_ ? pinned_->data() : own_.data(); }
  bool is_pinned() const { return pinned_.has_value(); }

 private:
  Array<T> own_;
  std::optional<PinnedArray<T>> pinned_;
};

}  // namespace lobatto
