#pragma once

#include <array>
#include <memory>

#include "backends/gpu/gpu_device.h"
#include "backends/gpu/library.h"
#include "backends/gpu/staged/strategies.h"
#include "backends/term.h"
#include "kernels/gpu/staged/arguments.h"

namespace lobatto::staged {

/// What we call of cuBLAS and rocBLAS, whose functions differ in their names alone.
struct BlasTable {
  /// The handle, the two operations, m, n, k, alpha, A, its pitch, B, its pitch, beta, C, its pitch; column-major.
  template <class Real>
  using Gemm =
      Entry<void*, int, int, int, int, int, const Real*, const Real*, int, const Real*, int, const Real*, Real*, int>;

  Entry<void**> create;
  Entry<void*> destroy;
  Entry<void*, void*> set_stream;
  Gemm<double> dgemm;
  Gemm<float> sgemm;
  int not_transposed = 0;
};

/// The GEMM of the GPU's vendor.
class Blas {
 public:
  /// Throws Absence.
  explicit Blas(std::shared_ptr<GpuDevice> device);
  Blas(const Blas&) = delete;
  Blas& operator=(const Blas&) = delete;
  ~Blas();

  /// Queues out[column][row] = sum over k of table[k][row] in[column][k]. Throws KernelFailure.
  void multiply(Precision precision, int rows, int length, const kernels::staged::Batch& batch);

 private:
  void* handle();

  std::shared_ptr<GpuDevice> device_;
  BlasTable table_;
  std::array<void*, GpuDevice::stream_slots> handles_{};  ///< one a stream, since a handle has one workspace
};

/// The device's Blas; null, announced once for the device, if the library is absent or has no kernels for it.
std::shared_ptr<Blas> find_blas(const std::shared_ptr<GpuDevice>& device, const Announce& announce);

}  // namespace lobatto::staged
