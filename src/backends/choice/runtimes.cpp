#include "backends/choice/runtimes.h"

#include <fmt/core.h>

namespace lobatto {

GpuRuntime agreed_runtime(Vendor vendor, const Communicator& communicator) {
  GpuRuntime runtime = gpu_runtime(vendor);
  const int first = communicator.min(runtime.absence.empty() ? communicator.size() : communicator.rank());
  if (first == communicator.size()) return runtime;
  const bool everywhere = communicator.all(!runtime.absence.empty());
  runtime.is_installed = communicator.any(runtime.is_installed);
  communicator.broadcast(runtime.library, first);
  communicator.broadcast(runtime.absence, first);
  if (!everywhere) runtime.absence = fmt::format("on rank {}, {}", first, runtime.absence);
  return runtime;
}

}  // namespace lobatto
