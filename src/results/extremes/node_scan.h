#pragma once

#include <array>
#include <vector>

#include "model/sampling/batch.h"
#include "results/extremes/objective.h"

namespace lobatto {

/// Points of the cube at which an interpolant's error is measured. They lie on no lattice, and no symmetry relates
/// them. The last lies well inside; the others are near corners, where the error is largest.
constexpr std::array<Point, 5> check_points{
    {{0.02, 0.03, 0.04}, {0.97, 0.96, 0.03}, {0.98, 0.04, 0.95}, {0.03, 0.98, 0.97}, {0.43, 0.61, 0.37}}};

/// The result of one pass over this rank's nodes.
struct NodeScan {
  std::vector<std::vector<HeightRange>> ranges;  ///< [batch][member]
  double highest = -HUGE_VAL;
  double magnitude = 0;        ///< the field's largest magnitude; infinite if any value is not finite
  double whole_magnitude = 0;  ///< the largest component of the vector or tensor that the field is a measure of
};

/// Collective.
NodeScan scan_nodes(const Objective& objective, std::span<const Batch> batches);

}  // namespace lobatto
