#pragma once

#include <memory>

#include "backends/gpu/driver.h"
#include "backends/gpu/rtc.h"

/// NVIDIA's driver API and NVRTC, declared here so that building needs no toolkit. The functions throw Absence.
namespace lobatto::cuda {

/// Values of CUdevice_attribute.
enum Attribute {
  max_threads = 1,
  warp_size = 10,
  multiprocessors = 16,
  capability_major = 75,
  capability_minor = 76,
  max_shared_bytes = 97
};

inline constexpr int function_max_dynamic_shared_bytes = 8;
inline constexpr unsigned portable_mapped_memory = 0x1U | 0x2U;

/// The entries that have no twin in HIP.
struct Extras {
  explicit Extras(const Library& library);

  Entry<int, const char**> error_text;
  Entry<int*> version;
  Entry<int*, int> device;
  Entry<char*, int, int> device_name, device_address;
  Entry<int*, int, int> device_attribute;
  Entry<void**, int> retain_primary_context;
  Entry<void*> set_context;
  Entry<void*, int, int> set_function_attribute;
};

Library driver_library();
Driver driver(const Library& library);

/// A cuBLAS of no later major version than the driver.
Library blas_library(const Library& driver);

/// An NVRTC of at most this major version that knows a compute capability, such as 90.
Rtc find_rtc(int capability, int newest_major);
std::unique_ptr<Toolchain> toolchain(const Rtc& rtc, int capability);

}  // namespace lobatto::cuda
