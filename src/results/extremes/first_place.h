#pragma once

#include <cmath>
#include <vector>

#include "base/communicator.h"
#include "base/point.h"

namespace lobatto {

/// Finds, of many places, the one with the least x, then y, then z. Coordinates that differ by less than their
/// uncertainties count as equal, so that the last digits of x do not outrank y.
class FirstPlace {
 public:
  void add(const Point& at, double uncertainty);

  /// A place whose x is beyond this, by more than its uncertainty, cannot come first.
  double limit() const { return limit_; }

  /// Over all ranks, of which some must have a place. Of those that count as equal, it is the most certain. Collective.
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
