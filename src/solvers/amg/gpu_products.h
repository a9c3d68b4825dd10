#pragma once

#include <memory>

#include "backends/array.h"
#include "backends/gpu/gpu_device.h"
#include "kernels/loops/sparse.h"
#include "operators/sparse/block_matrix.h"

namespace lobatto::amg {

/// The arrays of a kernels::SlicedRows.
template <class Real>
struct SlicedMatrix {
  int rows = 0;
  int height_bits = 0;
  Array<Index> slice_starts;
  Array<int> columns;
  Array<Real> values;
};

/// The kernels of kernels/gpu/sparse.h. Where they are not usable, the plain loops serve.
template <class Real>
class GpuProducts {
 public:
  /// Starts to compile them, if the device is a GPU.
  explicit GpuProducts(Device& device);

  /// Waits for the compiler, and announces a failure. Collective.
  void load(const Communicator& communicator);
  bool usable() const { return gpu_ != nullptr; }

  SlicedMatrix<Real> slice(const BlockMatrix& matrix) const;
  void multiply(const SlicedMatrix<Real>& matrix, const Real* in, const kernels::ProductUse<Real>& use) const;
  void multiply(const kernels::InverseProduct<Real>& inverse) const;

 private:
  GpuDevice* gpu_;
  std::shared_ptr<const Build> build_;
  GpuKernel sliced_, inverse_;
};

}  // namespace lobatto::amg
