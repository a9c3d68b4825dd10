#include "backends/gpu/hip.h"

#include <array>
#include <cstdlib>
#include <utility>

#include "backends/gpu/hiprtc_toolchain.h"
#include "backends/jit/temporary_folder.h"
#include "base/text.h"

namespace lobatto::hip {
namespace {

class Devices {
 public:
  explicit Devices(const Library& library) : extras_(library) {}

  std::string operator()(int status) const {
    return reinterpret_cast<const char* (*)(int)>(extras_.error_text.address)(status);
  }

  GpuInfo describe(int device) const {
    const std::string name = property(device, 0);
    const std::string full_target = target(device);
    const std::string architecture = full_target.substr(0, full_target.find(':'));
    std::array<char, 64> address{};
    call_or_absent(*this, extras_.device_address, address.data(), static_cast<int>(address.size()) - 1, device);
    int version = 0;
    call_or_absent(*this, extras_.version, &version);
    return {.vendor = Vendor::hip,
            .name = name.empty() ? "AMD " + architecture : name,
            .architecture = architecture,
            .warp_size = attribute(device, warp_size),
            .multiprocessors = attribute(device, multiprocessors),
            .max_threads = attribute(device, max_threads),
            .max_shared_bytes = attribute(device, max_shared_bytes),
            .address = address.data(),
            .driver = "HIP " + std::to_string(version / 10'000'000) + "." + std::to_string(version / 100'000 % 100)};
  }

  std::string target(int device) const { return property(device, extras_.layout.architecture_offset); }

  void select(int device) const { call_or_absent(*this, extras_.set_device, device); }

 private:
  std::string property(int device, std::size_t offset) const {
    alignas(std::max_align_t) std::array<char, properties_capacity> properties{};
    call_or_absent(*this, extras_.properties, properties.data(), device);
    return &properties[offset];
  }
  int attribute(int device, Attribute which) const {
    int value = 0;
    call_or_absent(*this, extras_.device_attribute, &value, which, device);
    return value;
  }

  Extras extras_;
};

constexpr Library::Roots rocm_roots{"ROCM_PATH", "/opt/rocm"};

/// ROCm's major version, from the name of the runtime's file; 0 if that does not tell.
int release_of(const Library& runtime) {
  const std::vector<std::string> parts = split(runtime.file().filename().string(), '.');
  return parts.size() > 2 ? static_cast<int>(std::strtol(parts[2].c_str(), nullptr, 10)) : 0;
}

/// Up to ROCm 6, hiprtc is in the runtime library too. Its own library has the runtime's major version.
Library rtc_library(const Library& runtime) {
  if (runtime.has("hiprtcCompileProgram")) return runtime;
  const int release = release_of(runtime);
  return Library::find({.title = "the hiprtc of " + runtime.file().string(),
                        .names = {release > 0 ? "libhiprtc.so." + std::to_string(release) : "libhiprtc.so"},
                        .folder = runtime.file().parent_path(),
                        .roots = rocm_roots,
                        .companions = {comgr_library}});
}

std::vector<std::string> rocblas_names(int release) {
  switch (release) {
    case 5: return {"librocblas.so.3", "librocblas.so.0"};
    case 6: return {"librocblas.so.4"};
    case 7: return {"librocblas.so.5", "librocblas.so"};
    default: return {"librocblas.so"};
  }
}

}  // namespace

Extras::Extras(const Library& library)
    : layout(library.has(rocm6_properties.function) ? rocm6_properties : rocm5_properties),
      properties(library[layout.function]),
      device_attribute(library["hipDeviceGetAttribute"]),
      device_address(library["hipDeviceGetPCIBusId"]),
      version(library["hipRuntimeGetVersion"]),
      set_device(library["hipSetDevice"]),
      error_text(library["hipGetErrorString"]) {}

// A second runtime in one process would not know the first one's memory, so one that PETSc or MPI links comes first.
// The name without a version stands for the ROCm that the user has loaded, and so wins over a newer one.
Library driver_library() {
  static const Library library = [] {
    Library found =
        Library::find({.title = "AMD's HIP runtime",
                       .names = {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"},
                       .roots = rocm_roots,
                       .companions = {hsa_library, comgr_library}});
    mend_temporary_variable();  // the runtime compiles its own kernels for copies
    return found;
  }();
  return library;
}

Library blas_library(const Library& runtime) {
  const auto objection = [&](const Library& blas) {
    const void* allocator = blas.address_of("hipMalloc");
    return std::string(allocator && allocator != runtime.address_of("hipMalloc") ? "needs another HIP runtime" : "");
  };
  return Library::find({.title = "the rocBLAS of " + runtime.file().string(),
                        .names = rocblas_names(release_of(runtime)),
                        .folder = runtime.file().parent_path(),
                        .roots = rocm_roots,
                        .objection = objection});
}

Driver driver(const Library& library) {
  const Devices devices(library);
  return {.library = library.description(),
          .initialise = library["hipInit"],
          .count_devices = library["hipGetDeviceCount"],
          .free_and_total_bytes = library["hipMemGetInfo"],
          .allocate = library["hipMalloc"],
          .release = library["hipFree"],
          .allocate_pinned = library["hipHostMalloc"],
          .release_pinned = library["hipHostFree"],
          .upload = library["hipMemcpyHtoDAsync"],
          .download = library["hipMemcpyDtoHAsync"],
          .copy = library["hipMemcpyDtoDAsync"],
          .fill = library["hipMemsetD8Async"],
          .create_stream = library["hipStreamCreateWithFlags"],
          .destroy_stream = library["hipStreamDestroy"],
          .wait_for_stream = library["hipStreamSynchronize"],
          .make_stream_wait = library["hipStreamWaitEvent"],
          .create_event = library["hipEventCreateWithFlags"],
          .destroy_event = library["hipEventDestroy"],
          .wait_for_event = library["hipEventSynchronize"],
          .record_event = library["hipEventRecord"],
          .load_module = library["hipModuleLoadData"],
          .unload_module = library["hipModuleUnload"],
          .find_function = library["hipModuleGetFunction"],
          .function_attribute = library["hipFuncGetAttribute"],
          .launch = library["hipModuleLaunchKernel"],
          .pinned_flags = portable_mapped_coherent_memory,
          .explain = devices,
          .describe = [devices](int device) { return devices.describe(device); },
          .toolchain = [devices, library](int device) { return toolchain(find_rtc(library), devices.target(device)); },
          .select = [devices](int device) { devices.select(device); },
          .permit_shared = [](void* /*function*/, int /*bytes*/) { return 0; }};
}

Rtc find_rtc(const Library& runtime) {
  const Library library = rtc_library(runtime);
  return {hiprtc_calls([&](const char* name) { return library[name]; }), library};
}

// Without the last option, gfx90a adds doubles atomically with a compare-and-swap loop.
std::unique_ptr<Toolchain> toolchain(const Rtc& rtc, const std::string& target) {
  return std::make_unique<HiprtcToolchain>(
      rtc, std::vector<std::string>{"--gpu-architecture=" + target, "-O3", "-munsafe-fp-atomics"});
}

}  // namespace lobatto::hip
