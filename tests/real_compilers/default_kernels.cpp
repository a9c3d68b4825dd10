// default_kernels FOLDER TARGET,... CASE...: solves each case on the HIP stand-in, and writes the kernels that `gen`
// would run for it on each AMD target to FOLDER/TARGET. Beside each .hip file, a .term file has its bytes of LDS and
// says what it is for. The solves themselves run on `ref`, which compiles nothing anew for another degree.
#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <span>
#include <sstream>

#include "analysis/analysis.h"
#include "analysis/no_observer.h"
#include "backends/gpu/gen.h"
#include "backends/gpu/staged/strategies.h"
#include "backends/jit/disk_cache.h"
#include "base/environment.h"
#include "base/log.h"
#include "run/case_mesh.h"
#include "run/read_case.h"
#include "run/stage/bind_model.h"

namespace {

using namespace lobatto;
namespace fs = std::filesystem;

void write_kernel(const TermSpec& spec, GpuInfo gpu, const std::string& target, const fs::path& folder) {
  gpu.architecture = target;
  if (!target.starts_with("gfx9")) gpu.warp_size = 32;
  const FusedKernel kernel = gen_kernel(spec, gpu, BlockShapes(gpu, Communicator::self()));
  fs::create_directories(folder / target);
  const std::string stem = folder / target / digest(kernel.source);
  if (fs::exists(stem + ".hip")) return;
  std::ofstream(stem + ".hip") << kernel.source;
  std::ofstream(stem + ".term") << fmt::format("{} {}; {}; {}; {}; {}", kernel.shared_bytes, spec.name, spec.law.type,
                                               spec.rule.size(), type_of(spec.precision), kernel.family);
}

}  // namespace

int main(int argc, char** argv) try {
  const Environment environment;
  const std::span arguments(argv, argc);
  if (argc < 4) throw std::invalid_argument("usage: default_kernels FOLDER TARGET,... CASE...");
  log::set_quiet(true);
  const Communicator self = Communicator::self();
  const std::shared_ptr<GpuDevice> device = open_gpu(Vendor::hip, self);
  const Chain chain = [&](const TermSpec& spec) {
    std::istringstream targets(arguments[2]);
    for (std::string target; spec.usage == Usage::repeated && std::getline(targets, target, ',');)
      write_kernel(spec, device->info(), target, arguments[1]);
    return std::vector{ref_strategy(device)};
  };
  Backend backend({"hip/gen", device, {device, &device->compiler()}, 0, chain}, self);
  for (const char* file : arguments.subspan(3)) {
    const Case input = read_case(file, {}, self);
    const Mesh mesh = load_case_mesh(input, input.mesh, self).mesh;
    const auto model = bind_model(input, mesh);
    NoObserver observer;
    if (const Result result = analyse(input, *model, backend, observer); result.failure) throw Error(*result.failure);
  }
  return 0;
} catch (const std::exception& failure) {
  fmt::print(stderr, "default_kernels: {}\n", failure.what());
  return 1;
}
