#include "backends/gpu/cuda.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace lobatto::cuda {
namespace {

class Devices {
 public:
  explicit Devices(const Library& library) : extras_(library) {}

  std::string operator()(int status) const {
    const char* text = nullptr;
    return extras_.error_text(status, &text) == 0 && text ? text : fmt::format("status {}", status);
  }

  GpuInfo describe(int device) const {
    return {.vendor = Vendor::cuda,
            .name = text(extras_.device_name, device),
            .architecture = fmt::format("sm_{}", capability(device)),
            .warp_size = attribute(device, warp_size),
            .multiprocessors = attribute(device, multiprocessors),
            .max_threads = attribute(device, max_threads),
            .max_shared_bytes = attribute(device, max_shared_bytes),
            .address = text(extras_.device_address, device),
            .driver = fmt::format("CUDA {}.{}", version() / 1000, version() % 1000 / 10)};
  }

  /// A driver cannot load the binaries of a later major version.
  std::unique_ptr<Toolchain> toolchain_for(int device) const {
    return toolchain(find_rtc(capability(device), version() / 1000), capability(device));
  }

  /// The primary context is the one that cuBLAS and MPI use. It is kept until the process ends.
  void select(int device) const {
    void* context = nullptr;
    call_or_absent(*this, extras_.retain_primary_context, &context, handle(device));
    call_or_absent(*this, extras_.set_context, context);
  }

  int permit_shared(void* function, int bytes) const {
    return extras_.set_function_attribute(function, function_max_dynamic_shared_bytes, bytes);
  }

 private:
  int handle(int device) const {
    int found = 0;
    call_or_absent(*this, extras_.device, &found, device);
    return found;
  }
  int version() const {
    int number = 0;
    call_or_absent(*this, extras_.version, &number);
    return number;
  }
  std::string text(const Entry<char*, int, int>& entry, int device) const {
    std::array<char, 256> letters{};
    call_or_absent(*this, entry, letters.data(), static_cast<int>(letters.size()) - 1, handle(device));
    return letters.data();
  }
  int attribute(int device, Attribute which) const {
    int value = 0;
    call_or_absent(*this, extras_.device_attribute, &value, which, handle(device));
    return value;
  }
  int capability(int device) const {
    return 10 * attribute(device, capability_major) + attribute(device, capability_minor);
  }

  Extras extras_;
};

constexpr Library::Roots toolkit_roots{"CUDA_HOME", "/usr/local/cuda"};
constexpr int oldest_major = 11;

bool knows(const Library& nvrtc, int capability) {
  int count = 0;
  if (Entry<int*>{nvrtc["nvrtcGetNumSupportedArchs"]}(&count) != 0) return false;
  std::vector<int> known(count);
  Entry<int*>{nvrtc["nvrtcGetSupportedArchs"]}(known.data());
  return std::find(known.begin(), known.end(), capability) != known.end();
}

/// NVRTC opens its companion by name alone, which fails if their folder is not on the loader's path.
void load_builtins(const Library& nvrtc) {
  int first = 0, second = 0;
  Entry<int*, int*>{nvrtc["nvrtcVersion"]}(&first, &second);
  Library::open({nvrtc.file().replace_filename(fmt::format("libnvrtc-builtins.so.{}.{}", first, second))});
}

}  // namespace

Extras::Extras(const Library& library)
    : error_text(library["cuGetErrorString"]),
      version(library["cuDriverGetVersion"]),
      device(library["cuDeviceGet"]),
      device_name(library["cuDeviceGetName"]),
      device_address(library["cuDeviceGetPCIBusId"]),
      device_attribute(library["cuDeviceGetAttribute"]),
      retain_primary_context(library["cuDevicePrimaryCtxRetain"]),
      set_context(library["cuCtxSetCurrent"]),
      set_function_attribute(library["cuFuncSetAttribute"]) {}

// The driver belongs to the system. What a toolkit has under that name is a stub.
Library driver_library() { return Library::find({.title = "NVIDIA's driver", .names = {"libcuda.so.1"}}); }

Library blas_library(const Library& driver) {
  int version = 0;
  Extras(driver).version(&version);
  std::vector<std::string> names;
  for (int major = std::max(version / 1000, oldest_major); major >= oldest_major; --major)
    names.push_back(fmt::format("libcublas.so.{}", major));
  return Library::find({.title = "cuBLAS", .names = names, .roots = toolkit_roots});
}

Driver driver(const Library& library) {
  const Devices devices(library);
  return {.library = library.description(),
          .initialise = library["cuInit"],
          .count_devices = library["cuDeviceGetCount"],
          .free_and_total_bytes = library["cuMemGetInfo_v2"],
          .allocate = library["cuMemAlloc_v2"],
          .release = library["cuMemFree_v2"],
          .allocate_pinned = library["cuMemHostAlloc"],
          .release_pinned = library["cuMemFreeHost"],
          .upload = library["cuMemcpyHtoDAsync_v2"],
          .download = library["cuMemcpyDtoHAsync_v2"],
          .copy = library["cuMemcpyDtoDAsync_v2"],
          .fill = library["cuMemsetD8Async"],
          .create_stream = library["cuStreamCreate"],
          .destroy_stream = library["cuStreamDestroy_v2"],
          .wait_for_stream = library["cuStreamSynchronize"],
          .make_stream_wait = library["cuStreamWaitEvent"],
          .create_event = library["cuEventCreate"],
          .destroy_event = library["cuEventDestroy_v2"],
          .wait_for_event = library["cuEventSynchronize"],
          .record_event = library["cuEventRecord"],
          .load_module = library["cuModuleLoadData"],
          .unload_module = library["cuModuleUnload"],
          .find_function = library["cuModuleGetFunction"],
          .function_attribute = library["cuFuncGetAttribute"],
          .launch = library["cuLaunchKernel"],
          .pinned_flags = portable_mapped_memory,
          .explain = devices,
          .describe = [devices](int device) { return devices.describe(device); },
          .toolchain = [devices](int device) { return devices.toolchain_for(device); },
          .select = [devices](int device) { devices.select(device); },
          .permit_shared = [devices](void* function, int bytes) { return devices.permit_shared(function, bytes); }};
}

Rtc find_rtc(int capability, int newest_major) {
  if (newest_major < oldest_major) throw Absence("NVIDIA's driver is older than CUDA 11");
  std::vector<std::string> names;
  for (int major = newest_major; major >= oldest_major; --major)
    names.push_back(major == 11 ? "libnvrtc.so.11.2" : fmt::format("libnvrtc.so.{}", major));
  const auto objection = [&](const Library& nvrtc) {
    return knows(nvrtc, capability) ? "" : fmt::format("does not know sm_{}", capability);
  };
  const Library library = Library::find({.title = fmt::format("the NVRTC of CUDA 11.2 to {}", newest_major),
                                         .names = names,
                                         .roots = toolkit_roots,
                                         .objection = objection});
  load_builtins(library);
  return {{.create = library["nvrtcCreateProgram"],
           .destroy = library["nvrtcDestroyProgram"],
           .compile = library["nvrtcCompileProgram"],
           .log_size = library["nvrtcGetProgramLogSize"],
           .binary_size = library["nvrtcGetCUBINSize"],
           .log = library["nvrtcGetProgramLog"],
           .binary = library["nvrtcGetCUBIN"]},
          library};
}

std::unique_ptr<Toolchain> toolchain(const Rtc& rtc, int capability) {
  return std::make_unique<RtcToolchain>(
      rtc, std::vector<std::string>{fmt::format("--gpu-architecture=sm_{}", capability), "-default-device"});
}

}  // namespace lobatto::cuda
