#include "backends/device.h"

#include <utility>

namespace lobatto {

std::vector<LoopKind>& loop_kinds() {
  static std::vector<LoopKind> kinds;
  return kinds;
}

int Device::enrol(LoopKind kind) {
  loop_kinds().push_back(std::move(kind));
  return static_cast<int>(loop_kinds().size()) - 1;
}

}  // namespace lobatto
