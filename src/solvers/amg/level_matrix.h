#pragma once

#include <optional>

#include "operators/sparse/distributed_matrix.h"
#include "solvers/amg/ghost_exchange.h"
#include "solvers/amg/gpu_products.h"

namespace lobatto::amg {

/// A distributed sparse matrix, laid out for products with vectors. Everything is collective.
template <class Real>
class LevelMatrix {
 public:
  /// `gpu` must outlive it.
  LevelMatrix(DistributedMatrix matrix, const GpuProducts<Real>& gpu);

  /// Scalar ones.
  Index rows() const { return Index{shape_.rows} * shape_.height; }

  /// `in` must not be use.out.
  void multiply(const Real* in, const kernels::ProductUse<Real>& use);

 private:
  struct Compressed {
    Array<Index> offsets;
    Array<int> columns;
    Array<Real> values;
  };

  static Compressed rounded(BlockMatrix matrix);
  kernels::BlockRows<const Real> view_of(const Compressed& part) const;
  void keep_ghost_part(const DistributedMatrix& matrix);

  Device* device_;
  const GpuProducts<Real>* gpu_;
  MatrixShape shape_;
  SlicedMatrix<Real> sliced_;  ///< this rank's columns, if the GPU's kernels are usable
  Compressed own_;             ///< or else
  Compressed ghost_;           ///< other ranks' columns, in the rows that have any
  Array<int> ghost_rows_;
  std::optional<GhostExchange<Real>> exchange_;
};

}  // namespace lobatto::amg
