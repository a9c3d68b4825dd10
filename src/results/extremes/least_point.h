#pragma once

#include <cmath>
#include <vector>

#include "base/communicator.h"
#include "base/point.h"

namespace lobatto {

/// Finds the point with the least x, then y, then z. Coordinates that differ by less than their uncertainties count as
/// equal, so that the last digits of x do not outrank y.
class LeastPoint {
 public:
  void add(const Point& at, double uncertainty);

  /// A point whose x exceeds this by more than its uncertainty cannot be the least.
  double limit() const { return limit_; }

  /// The least point over all ranks, of which at least one must have a point. Among points that count as equal, it is
  /// the one with the smallest uncertainty. Collective.
  Point choose(const Communicator& communicator);

 private:
  struct Candidate {
    Point at;
    double uncertainty;
  };

  std::vector<Candidate> candidates_;
  double limit_ = HUGE_VAL;
};

}  // namespace lobatto
