#pragma once

#include <span>
#include <vector>

#include "base/point.h"

namespace lobatto {

/// Forms points as fixed weighted means of a cell's nodes. A point that is one of the nodes is copied to the last bit,
/// and one on a face feels only that face's nodes.
class Interpolation {
 public:
  /// `weights` is [point][node].
  Interpolation(std::span<const double> weights, int nodes);

  int size() const { return static_cast<int>(offsets_.size()) - 1; }

  void apply(std::span<const Point> nodes, Point* points) const;

 private:
  struct Term {
    int node = 0;
    double weight = 0;
  };

  std::vector<int> offsets_{0};
  std::vector<Term> terms_;
};

}  // namespace lobatto
