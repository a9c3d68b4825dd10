#include "mesh/geometry/interpolation.h"

#include <cmath>

namespace lobatto {

Interpolation::Interpolation(std::span<const double> weights, int nodes) {
  constexpr double round_off = 1e-13;
  for (std::size_t row = 0; row < weights.size(); row += nodes) {
    for (int node = 0; node < nodes; ++node)
      if (std::abs(weights[row + node]) > round_off) terms_.push_back({node, weights[row + node]});
    offsets_.push_back(static_cast<int>(terms_.size()));
  }
}

void Interpolation::apply(std::span<const Point> nodes, Point* points) const {
  for (int point = 0; point < size(); ++point) {
    // The weights sum to 1, so the first is implied.
    const Point& origin = nodes[terms_[offsets_[point]].node];
    Point shift{};
    for (int term = offsets_[point] + 1; term < offsets_[point + 1]; ++term)
      for (int axis = 0; axis < 3; ++axis)
        shift[axis] += terms_[term].weight * (nodes[terms_[term].node][axis] - origin[axis]);
    points[point] = {origin[0] + shift[0], origin[1] + shift[1], origin[2] + shift[2]};
  }
}

}  // namespace lobatto
