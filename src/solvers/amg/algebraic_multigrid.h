#pragma once

#include <memory>
#include <vector>

#include "backends/device.h"
#include "base/communicator.h"
#include "space/sparse_rows.h"

namespace lobatto {

/// One V-cycle of hypre's BoomerAMG hierarchy for a symmetric positive definite matrix: a fixed, symmetric
/// approximation of its inverse. It is exact for a small matrix. Real is double or float. Everything is collective,
/// over the ranks that opened the device.
template <class Real>
class AlgebraicMultigrid {
 public:
  AlgebraicMultigrid(const SparseRows& matrix, Device& device, const Communicator& communicator);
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
