// Loading and launching kernels.
#include <dlfcn.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <vector>

#include "backends/jit/disk_cache.h"
#include "backends/jit/host_compiler.h"
#include "hip_standin/grid.h"
#include "hip_standin/hip_api.h"
#include "hip_standin/image.h"
#include "hip_standin/memory.h"
#include "hip_standin/stream.h"
#include "hip_standin/switches.h"

// What a hipFunction_t and a hipModule_t point to.
struct ihipModuleSymbol_t {
  std::string name;
  const standin::Kernel* kernel = nullptr;
  const std::string* source = nullptr;
  unsigned most_shared_bytes = 0;
};

struct ihipModule_t {
  std::string source;
  void* library = nullptr;
  std::map<std::string, ihipModuleSymbol_t> functions;
};

namespace {

/// Where the files about a source go, less their extension; empty if none are kept.
std::string dump_stem(const std::string& source) {
  const char* folder = std::getenv("HIP_STANDIN_DUMP");
  if (!folder || *folder == '\0') return {};
  std::filesystem::create_directories(folder);
  return std::filesystem::path(folder) / lobatto::digest(source);
}

void dump_source(const std::string& source) {
  const std::string stem = dump_stem(source);
  if (stem.empty()) return;
  const std::string draft = stem + "." + std::to_string(getpid());
  std::ofstream(draft) << source;
  std::filesystem::rename(draft, stem + ".hip");
}

/// A binary does not say how much shared memory its launches ask for.
void dump_shared_bytes(ihipModuleSymbol_t& function, unsigned bytes) {
  if (bytes <= function.most_shared_bytes) return;
  function.most_shared_bytes = bytes;
  if (const std::string stem = dump_stem(*function.source); !stem.empty())
    std::ofstream(stem + ".shared", std::ios::app) << function.name << ' ' << bytes << '\n';
}

/// A launch keeps its own copy of its arguments.
class Arguments {
 public:
  Arguments(const standin::Kernel& kernel, void** values) {
    for (int i = 0; kernel.argument_bytes[i] != 0; ++i) {
      auto& copy = copies_.emplace_back(kernel.argument_bytes[i] / sizeof(Chunk) + 1);
      std::memcpy(copy.data(), values[i], kernel.argument_bytes[i]);
      total_bytes_ += kernel.argument_bytes[i];
    }
  }

  bool fit() const { return total_bytes_ <= 4096; }
  std::vector<void*> pointers() {
    std::vector<void*> pointers(copies_.size());
    for (std::size_t i = 0; i < copies_.size(); ++i) pointers[i] = copies_[i].data();
    return pointers;
  }

 private:
  using Chunk = std::max_align_t;
  std::vector<std::vector<Chunk>> copies_;
  std::size_t total_bytes_ = 0;
};

}  // namespace

hipError_t hipModuleLoadData(hipModule_t* module, const void* bytes) {
  // Libraries stay loaded, so each is loaded once.
  static auto& modules = *new std::map<std::string, ihipModule_t>;
  const auto image = standin::Image::from(bytes);
  if (standin::is_named_in("HIP_STANDIN_FAIL_COMPILE", image.source)) return hipErrorInvalidImage;
  *module = &modules[lobatto::digest(image.bytes())];
  if (!(*module)->library) **module = {image.source, lobatto::load_library(image.library), {}};
  dump_source(image.source);
  return hipSuccess;
}

hipError_t hipModuleUnload(hipModule_t /*module*/) { return hipSuccess; }

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
  const void* kernel = dlsym(module->library, (std::string("standin_kernel_") + name).c_str());
  if (!kernel) return hipErrorNotFound;
  const ihipModuleSymbol_t symbol{name, static_cast<const standin::Kernel*>(kernel), &module->source};
  *function = &module->functions.emplace(name, symbol).first->second;
  return hipSuccess;
}

hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute attribute, hipFunction_t function) {
  switch (attribute) {
    case HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *value = function->kernel->max_threads; return hipSuccess;
    case HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: *value = 0; return hipSuccess;
    default: return hipErrorInvalidValue;
  }
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                 unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                 hipStream_t stream, void** values, void** extra) {
  const bool loses_block = standin::is_named_in("HIP_STANDIN_LOSE_BLOCK", *function->source) && grid_x > 1;
  const standin::Grid grid{grid_x - (loses_block ? 1 : 0), block_x, shared_bytes};
  const std::uint64_t threads = std::uint64_t{grid_x} * block_x;
  if (grid_y != 1 || grid_z != 1 || block_y != 1 || block_z != 1 || extra) return hipErrorInvalidValue;
  if (threads == 0 || threads > UINT32_MAX || block_x > standin::max_block_threads ||
      static_cast<int>(block_x) > function->kernel->max_threads)
    return hipErrorInvalidConfiguration;
  Arguments arguments(*function->kernel, values);
  if (!arguments.fit() || shared_bytes > standin::max_shared_bytes ||
      standin::is_named_in("HIP_STANDIN_FAIL_LAUNCH", *function->source))
    return hipErrorLaunchOutOfResources;
  dump_shared_bytes(*function, shared_bytes);
  stream->work->push([function, grid, arguments = std::move(arguments)]() mutable {
    standin::set_running_kernel(function->name.c_str());
    standin::run_grid(*function->kernel, grid, arguments.pointers().data());
    standin::set_running_kernel(nullptr);
  });
  return hipSuccess;
}
