#pragma once

#include "solvers/amg/ghost_exchange.h"
#include "solvers/amg/gpu_products.h"
#include "solvers/amg/local_rows.h"

namespace lobatto::amg {

/// A distributed sparse matrix in a device's memory. Everything is collective.
template <class Real>
class LevelMatrix {
 public:
  /// `gpu` must outlive it.
  LevelMatrix(const SplitRows<Real>& matrix, Device& device, const GpuProducts<Real>& gpu,
              const Communicator& communicator);

  int rows() const { return rows_; }

  /// `in` must not be use.out.
  void multiply(const Real* in, const kernels::ProductUse<Real>& use);

 private:
  struct Compressed {
    Array<Index> offsets;
    Array<int> columns;
    Array<Real> values;

    kernels::CompressedRows<Real> view() const { return {offsets.data(), columns.data(), values.data()}; }
  };

  Compressed upload(const std::vector<Index>& offsets, const LocalRows<Real>& entries) const;
  void upload_ghost_part(const LocalRows<Real>& ghost);

  Device* device_;
  const GpuProducts<Real>* gpu_;
  int rows_;
  SlicedMatrix<Real> sliced_;  ///< this rank's columns, if the GPU's kernels are usable
  Compressed own_;             ///< or else
  Compressed ghost_;           ///< other ranks' columns, in the rows that have any
  Array<int> ghost_rows_;
  GhostExchange<Real> exchange_;
};

}  // namespace lobatto::amg
