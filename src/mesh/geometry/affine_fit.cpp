#include "mesh/geometry/affine_fit.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "mesh/geometry/vectors.h"

namespace lobatto {

AffineFit::AffineFit(Shape shape, int order)
    : dimension_(dimension_of(shape)), references_(lagrange_element(shape, order).nodes()) {
  for (int axis = 0; axis < dimension_; ++axis) {
    Point end{};
    end[axis] = 1;
    axis_ends_[axis] = node_at(lagrange_element(shape, order), end);
  }
}

Jacobian AffineFit::first_edges(std::span<const Point> nodes) const {
  const auto edge = [&](int axis) { return difference(nodes[axis_ends_[axis]], nodes[0]); };
  return {dimension_, {edge(0), edge(1), edge(2)}};
}

double AffineFit::tolerance(std::span<const Point> nodes) const {
  const Jacobian edges = first_edges(nodes);
  double squared = std::numeric_limits<double>::infinity();
  for (int axis = 0; axis < dimension_; ++axis)
    squared = std::min(squared, dot(edges.tangents[axis], edges.tangents[axis]));
  const double shortest = std::sqrt(squared);
  const double rounding = 4 * std::numeric_limits<double>::epsilon() * length_of(nodes[0]);
  return std::min(1e-12 * shortest + rounding, 1e-11 * shortest);
}

std::optional<Jacobian> AffineFit::operator()(std::span<const Point> nodes) const {
  const Jacobian edges = first_edges(nodes);
  const Point &a = edges.tangents[0], &b = edges.tangents[1], &c = edges.tangents[2];
  const double allowed = tolerance(nodes);
  for (std::size_t node = 1; node < nodes.size(); ++node) {
    const Point& at = references_[node];
    const auto miss = [&](int i) {
      return std::abs((nodes[node][i] - nodes[0][i]) - (at[0] * a[i] + at[1] * b[i] + at[2] * c[i]));
    };
    if (std::max({miss(0), miss(1), miss(2)}) > allowed) return std::nullopt;
  }
  return edges;
}

}  // namespace lobatto
