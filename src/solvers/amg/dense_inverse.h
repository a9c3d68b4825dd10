#pragma once

#include <optional>
#include <vector>

#include "base/team.h"
#include "operators/sparse/distributed_matrix.h"
#include "solvers/amg/gpu_products.h"
#include "space/sparse_rows.h"

namespace lobatto::amg {

/// The exact inverse of a matrix with few coupled rows; the others, such as Dirichlet rows, have only their diagonal.
/// It is kept in FP64, since FP32 would lose the definiteness of a nearly singular matrix. Everything is collective.
template <class Real>
class DenseInverse {
 public:
  /// Throws an Error unless the matrix is positive definite. `gpu` must outlive it.
  DenseInverse(const DistributedMatrix& matrix, const GpuProducts<Real>& gpu);

  void apply(const Real* in, Real* out);

 private:
  DenseInverse(const SparseRows& matrix, Device& device, const GpuProducts<Real>& gpu,
               const Communicator& communicator);

  /// Every rank's coupled entries.
  const Real* gather(const Real* in);

  Device* device_;
  const GpuProducts<Real>* gpu_;
  Team team_;                         ///< the ranks that have coupled rows; any other is alone
  std::vector<int> counts_, starts_;  ///< of the team's coupled rows
  Array<int> rows_, indices_;
  Array<double> dense_, diagonal_;
  Array<Real> gathered_;
  std::optional<PinnedArray<Real>> mailbox_;
};

}  // namespace lobatto::amg
