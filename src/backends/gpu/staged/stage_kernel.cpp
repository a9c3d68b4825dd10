#include "backends/gpu/staged/stage_kernel.h"

#include <fmt/core.h>

#include <algorithm>

#include "backends/term.h"

namespace lobatto::staged {
namespace {

std::string bounds_of(const StageSource& source) {
  if (source.registers == 0) return fmt::format("LOBATTO_KERNEL({})", source.threads);
  constexpr int warp = 32;
  const int blocks = multiprocessor_registers / (source.registers * warp * groups_of(source.threads, warp));
  return fmt::format("LOBATTO_RESIDENT_KERNEL({}, {})", source.threads, std::max(1, blocks));
}

std::string text_of(const StageSource& source) {
  std::string includes = slots_prelude;  // these kernels wait for memory, so the test costs them nothing
  for (const std::string& header : source.headers) includes += fmt::format("#include \"{}\"\n", header);
  std::string parameters;
  std::string arguments;
  for (std::size_t i = 0; i < source.parameters.size(); ++i) {
    const char* comma = i == 0 ? "" : ", ";
    parameters += fmt::format("{}const {} p{}", comma, source.parameters[i], i);
    arguments += fmt::format("{}p{}", comma, i);
  }
  return fmt::format("{}using namespace lobatto::kernels::staged;\n{}{} stage({}) {{ {}({}); }}\n", includes,
                     source.definitions, bounds_of(source), parameters, source.function, arguments);
}

}  // namespace

StageKernel::StageKernel(GpuDevice& device, const StageSource& source)
    : device_(&device), threads_(source.threads), shared_bytes_(source.shared_bytes) {
  const GpuInfo& info = device.info();
  if (threads_ > info.max_threads)
    throw KernelFailure(
        fmt::format("a cell needs {} threads, and a block of this GPU has {}", threads_, info.max_threads));
  if (shared_bytes_ > info.max_shared_bytes)
    throw KernelFailure(fmt::format("a cell needs {} bytes of shared memory, and a block of this GPU has {}",
                                    shared_bytes_, info.max_shared_bytes));
  build_ = device.compiler().request(text_of(source));
}

}  // namespace lobatto::staged
