#pragma once

#include <memory>
#include <vector>

#include "operators/dofs.h"
#include "operators/sparse/distributed_matrix.h"

namespace lobatto {

/// One V-cycle of algebraic multigrid for a symmetric positive definite matrix: a fixed, symmetric approximation of its
/// inverse. It is exact for a small matrix. Real is double or float. Everything is collective, over the ranks that
/// opened the device.
template <class Real>
class AlgebraicMultigrid {
 public:
  /// The matrix is scalar, or has a block for each pair of nodes of the `displacements`.
  explicit AlgebraicMultigrid(DistributedMatrix matrix, const Dofs* displacements = nullptr);
  AlgebraicMultigrid(const AlgebraicMultigrid&) = delete;
  AlgebraicMultigrid& operator=(const AlgebraicMultigrid&) = delete;
  ~AlgebraicMultigrid();

  /// Both vectors are in the device's memory, with an entry for each of this rank's rows, and must not overlap.
  /// On one rank it only queues work, the same each time, so a graph can capture it.
  void apply(const Real* right_hand_side, Real* solution);

  /// How many ranks work on each level, finest first.
  std::vector<int> ranks_by_level() const;

 private:
  struct Hierarchy;
  std::unique_ptr<Hierarchy> hierarchy_;
};

}  // namespace lobatto
