#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "model/sampling/batch.h"
#include "results/extremes/objective.h"

namespace lobatto {

/// Points of the cube at which an interpolant's error is measured. They lie on no lattice, and no symmetry relates
/// them. The last lies well inside; the others are near corners, where the error is largest.
constexpr std::array<Point, 5> check_points{
    {{0.02, 0.03, 0.04}, {0.97, 0.96, 0.03}, {0.98, 0.04, 0.95}, {0.03, 0.98, 0.97}, {0.43, 0.61, 0.37}}};

struct NodeTotals {
  double highest = -HUGE_VAL;
  double magnitude = 0;        ///< the field's largest magnitude; infinite if any value is not finite
  double whole_magnitude = 0;  ///< the largest component of the vector or tensor that the field is a measure of

  void add(const NodeTotals& more) {
    highest = std::max(highest, more.highest);
    magnitude = std::max(magnitude, more.magnitude);
    whole_magnitude = std::max(whole_magnitude, more.whole_magnitude);
  }
};

/// An entity that may hold the extreme.
struct Candidate {
  int batch = 0;
  int cell = 0;
  HeightRange range;
};

/// One pass over this rank's nodes, which bounds the heights on each entity.
class NodeScan {
 public:
  /// The objective and the batches must outlive this. Collective.
  NodeScan(const Objective& objective, std::span<const Batch> batches);

  const NodeTotals& totals() const { return totals_; }

  /// The entities whose bounds reach `level`, in the order of the batches.
  std::vector<Candidate> candidates(double level) const;

 private:
  const Objective* objective_;
  std::span<const Batch> batches_;
  std::span<const double> jumps_;
  NodeTotals totals_;
  std::vector<std::unique_ptr<double[]>> bounds_;  ///< [batch][member]
};

}  // namespace lobatto
