#include "mesh/nearest_point.h"

#include <algorithm>
#include <cmath>

#include "mesh/vectors.h"

namespace lobatto {
namespace {

constexpr int most_steps = 40;
constexpr int most_halvings = 8;
constexpr double least_step = 1e-15;

/// A point of the reference cell near `at`.
Point clamped(Shape shape, Point at) {
  for (double& coordinate : at) coordinate = std::max(coordinate, 0.0);
  const int summed = shape == Shape::tetrahedron ? 3 : shape == Shape::triangle || shape == Shape::prism ? 2 : 0;
  double sum = 0;
  for (int i = 0; i < summed; ++i) sum += at[i];
  for (int i = 0; i < 3; ++i) at[i] = i < summed ? at[i] / std::max(sum, 1.0) : std::min(at[i], 1.0);
  if (shape == Shape::pyramid)
    for (int i = 0; i < 2; ++i) at[i] = std::min(at[i], 1 - at[2]);
  return at;
}

Approach nearer(const Approach& a, const Approach& b) { return b.distance < a.distance ? b : a; }

}  // namespace

NearestPoint::NearestPoint(const Element& element, std::span<const Point> nodes, const Point& target)
    : element_(element), whole_(reference_cell(element.shape()).entities[dimension_of(element.shape())].front()) {
  for (const Point& node : nodes) nodes_.push_back(difference(node, target));
}

NearestPoint::Linearisation NearestPoint::linearise(const SubEntity& entity, const Point& at) const {
  const Shape shape = element_.shape();
  const Point in_cell = point_in_cell(shape, entity, at);
  const Tabulation table = element_.tabulate({&in_cell, 1});
  Linearisation result;
  result.jacobian.dimension = dimension_of(entity.shape);
  for (std::size_t node = 0; node < nodes_.size(); ++node)
    result.miss = plus_scaled(result.miss, -table.values[node], nodes_[node]);
  for (int axis = 0; axis < result.jacobian.dimension; ++axis) {
    const Point along = entity_axis(shape, entity, axis);
    Point& tangent = result.jacobian.tangents[axis];
    for (int direction = 0; direction < dimension_of(shape); ++direction) {
      const double* slopes = &table.derivatives[direction * nodes_.size()];
      for (std::size_t node = 0; node < nodes_.size(); ++node)
        tangent = plus_scaled(tangent, along[direction] * slopes[node], nodes_[node]);
    }
  }
  return result;
}

/// `at` is in the entity's own reference cell.
Approach NearestPoint::descend(const SubEntity& entity, Point at) const {
  Linearisation here = linearise(entity, at);
  bool improved = true;
  for (int count = 0; count < most_steps && improved; ++count) {
    const std::array<Point, 3> inverse = here.jacobian.inverse();
    const Point step{dot(inverse[0], here.miss), dot(inverse[1], here.miss), dot(inverse[2], here.miss)};
    improved = false;
    for (int halving = 0; halving < most_halvings && !improved; ++halving) {
      const Point trial = clamped(entity.shape, plus_scaled(at, std::ldexp(1.0, -halving), step));
      if (!(length_of(difference(trial, at)) > least_step)) break;
      const Linearisation there = linearise(entity, trial);
      improved = length_of(there.miss) < length_of(here.miss);
      if (!improved) continue;
      at = trial;
      here = there;
    }
  }
  return {point_in_cell(element_.shape(), entity, at), length_of(here.miss)};
}

/// It starts a little inside, since the map may be singular at a corner.
Approach NearestPoint::descend_from_node(std::size_t node) const {
  const Point& at = element_.nodes()[node];
  const Point start = plus_scaled(at, 0.1, difference(reference_centre(element_.shape()), at));
  return nearer({at, length_of(nodes_[node])}, descend(whole_, start));
}

Approach NearestPoint::quickly(double enough) const {
  const Approach from_centre = descend(whole_, reference_centre(element_.shape()));
  if (from_centre.distance <= enough) return from_centre;
  const auto shorter = [](const Point& a, const Point& b) { return dot(a, a) < dot(b, b); };
  return nearer(from_centre,
                descend_from_node(std::min_element(nodes_.begin(), nodes_.end(), shorter) - nodes_.begin()));
}

Approach NearestPoint::thoroughly(double enough) const {
  Approach best = quickly(enough);
  for (std::size_t node = 0; node < nodes_.size() && best.distance > enough; ++node)
    best = nearer(best, descend_from_node(node));
  for (int dimension = dimension_of(element_.shape()) - 1; dimension >= 0 && best.distance > enough; --dimension)
    for (const SubEntity& entity : reference_cell(element_.shape()).entities[dimension])
      best = nearer(best, descend(entity, reference_centre(entity.shape)));
  return best;
}

}  // namespace lobatto
