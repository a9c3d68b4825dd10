#pragma once

#include <memory>
#include <string>
#include <vector>

#include "backends/gpu/gpu_device.h"
#include "backends/grouping.h"

namespace lobatto::staged {

/// A function of kernels/gpu/staged/ that is to become a kernel. Names are looked up in its namespace.
struct StageSource {
  std::vector<std::string> headers;
  std::string function;                 ///< such as "gather_columns<double>"
  std::vector<std::string> parameters;  ///< their types
  int threads = 0;
  int shared_bytes = 0;
  /// How many registers a thread may take; 0 leaves it to the compiler. NVIDIA's then spills a few registers of a large
  /// kernel to fit one more block on a multiprocessor.
  int registers = 0;
  std::string definitions{};  ///< that `function` needs, besides the headers
};

class StageKernel {
 public:
  /// Asks for the kernel and does not wait. Throws KernelFailure if its blocks are too large for the device.
  StageKernel(GpuDevice& device, const StageSource& source);

  /// Loads it and tries a launch, with arguments that give it nothing to do.
  template <class... Arguments>
  void load(const Arguments&... idle) {
    kernel_ = device_->load(*build_, "stage", threads_, shared_bytes_);
    launch(1, idle...);
  }

  /// An argument of type `const void*` points to the parameter's bytes.
  template <class... Arguments>
  void launch(int blocks, const Arguments&... arguments) const {
    device_->launch(kernel_, blocks, {bytes_of(arguments)...});
  }

 private:
  template <class T>
  static const void* bytes_of(const T& argument) {
    return &argument;
  }
  static const void* bytes_of(const void* bytes) { return bytes; }

  GpuDevice* device_;
  int threads_;
  int shared_bytes_;
  std::shared_ptr<const Build> build_;
  GpuKernel kernel_;
};

}  // namespace lobatto::staged
