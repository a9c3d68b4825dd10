#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "backends/gpu/driver.h"
#include "backends/gpu/rtc.h"

/// AMD's HIP runtime and hiprtc, declared here so that building needs no ROCm. The functions throw Absence.
namespace lobatto::hip {

/// Values of hipDeviceAttribute_t, the same in ROCm 5 and 6.
enum Attribute { max_threads = 56, multiprocessors = 63, max_shared_bytes = 74, warp_size = 87 };

/// What the runtime and hiprtc ask the loader for by name.
inline constexpr const char* hsa_library = "libhsa-runtime64.so";
inline constexpr const char* comgr_library = "libamd_comgr.so";

inline constexpr unsigned portable_mapped_coherent_memory = 0x1U | 0x2U | 0x40000000U;

/// A version of hipDeviceProp_t. It starts with the device's name.
struct Properties {
  const char* function;
  std::size_t architecture_offset;
};
inline constexpr Properties rocm5_properties{"hipGetDeviceProperties", 396};
inline constexpr Properties rocm6_properties{"hipGetDevicePropertiesR0600", 1160};
inline constexpr std::size_t properties_capacity = 4096;

/// The entries that have no twin in CUDA.
struct Extras {
  explicit Extras(const Library& library);

  Properties layout;
  Entry<void*, int> properties;
  Entry<int*, int, int> device_attribute;
  Entry<char*, int, int> device_address;
  Entry<int*> version;
  Entry<int> set_device;
  Symbol error_text;
};

Library driver_library();
Driver driver(const Library& library);

/// The rocBLAS that belongs to a runtime library.
Library blas_library(const Library& runtime);

/// The hiprtc that belongs to a runtime library.
Rtc find_rtc(const Library& runtime);
/// For a target such as "gfx90a" or "gfx90a:sramecc+:xnack-".
std::unique_ptr<Toolchain> toolchain(const Rtc& rtc, const std::string& target);

}  // namespace lobatto::hip
