#include "mesh/search/nearest_point.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

Approach nearer(const Approach& a, const Approach& b) { return b.distance < a.distance ? b : a; }

Point newton_step(const Jacobian& jacobian, const Point& miss) {
  const std::array<Point, 3> inverse = jacobian.inverse();
  return {dot(inverse[0], miss), dot(inverse[1], miss), dot(inverse[2], miss)};
}

/// The vector in space that goes with one in the reference cell.
Point pushed_forward(const Jacobian& jacobian, const Point& vector) {
  Point image{};
  for (int axis = 0; axis < 3; ++axis) image = plus_scaled(image, vector[axis], jacobian.tangents[axis]);
  return image;
}

}  // namespace

Approach NearestPoint::quickly() const {
  constexpr int most_steps = 12;
  constexpr double last_step = 1e-8;  // the error that it leaves is its square
  Point at = clamped_to_cell(shape_, map_.guess(target_));
  for (int count = 0; count < most_steps; ++count) {
    const CellMap::Image image = map_(at);
    const Point miss = difference(target_, image.offset);
    const Point aim = plus_scaled(at, 1, newton_step(image.jacobian, miss));
    const Point next = clamped_to_cell(shape_, aim);
    const Point step = difference(next, at);
    const double length = length_of(step);
    if (length <= last_step) return {next, length_of(difference(miss, pushed_forward(image.jacobian, step)))};
    if (!(length > length_of(difference(aim, next)) / 4)) break;  // the cell's boundary blocks the step
    at = next;
  }
  return {at, std::numeric_limits<double>::infinity()};
}

NearestPoint::Linearisation NearestPoint::linearise(const SubEntity& entity, const Point& at) const {
  const CellMap::Image image = map_(point_in_cell(shape_, entity, at));
  Linearisation result{difference(target_, image.offset), {dimension_of(entity.shape)}};
  for (int axis = 0; axis < result.jacobian.dimension; ++axis)
    result.jacobian.tangents[axis] = pushed_forward(image.jacobian, entity_axis(shape_, entity, axis));
  return result;
}

/// `at` is in the entity's own reference cell.
Approach NearestPoint::descend(const SubEntity& entity, Point at) const {
  constexpr int most_steps = 40;
  constexpr int most_halvings = 8;
  constexpr double least_step = 1e-15;
  Linearisation here = linearise(entity, at);
  bool improved = true;
  for (int count = 0; count < most_steps && improved; ++count) {
    const Point step = newton_step(here.jacobian, here.miss);
    improved = false;
    for (int halving = 0; halving < most_halvings && !improved; ++halving) {
      const Point trial = clamped_to_cell(entity.shape, plus_scaled(at, std::ldexp(1.0, -halving), step));
      if (!(length_of(difference(trial, at)) > least_step)) break;
      const Linearisation there = linearise(entity, trial);
      improved = length_of(there.miss) < length_of(here.miss);
      if (!improved) continue;
      at = trial;
      here = there;
    }
  }
  return {point_in_cell(shape_, entity, at), length_of(here.miss)};
}

/// Whether a move towards any vertex leads away from the target.
bool NearestPoint::is_local_minimum(const Approach& approach) const {
  constexpr double least_cosine = 1e-6;
  const CellMap::Image image = map_(approach.reference);
  const Point miss = difference(target_, image.offset);
  const std::vector<Point>& vertices = reference_cell(shape_).vertices;
  return std::all_of(vertices.begin(), vertices.end(), [&](const Point& vertex) {
    const Point move = pushed_forward(image.jacobian, difference(vertex, approach.reference));
    return dot(move, miss) <= least_cosine * length_of(move) * approach.distance;
  });
}

Approach NearestPoint::thoroughly(double enough) const {
  constexpr double mild_bend = 0.5;  // below it, a target near the cell has one local minimum
  const bool is_mild = map_.bend() < mild_bend;
  const int top = dimension_of(shape_);
  const ReferenceCell& cell = reference_cell(shape_);
  const SubEntity& whole = cell.entities[top].front();
  const Point centre = reference_centre(shape_);

  Approach best = descend(whole, centre);
  for (const Point& node : map_.element().nodes())  // from a little inside, since the map may be singular at a corner
    if (!is_mild && best.distance > enough)
      best = nearer(best, descend(whole, plus_scaled(node, 0.1, difference(centre, node))));
  for (int dimension = top - 1; dimension >= 0; --dimension) {
    for (const SubEntity& entity : cell.entities[dimension]) {
      if (best.distance <= enough || (is_mild && is_local_minimum(best))) return best;
      best = nearer(best, descend(entity, reference_centre(entity.shape)));
    }
  }
  return best;
}

}  // namespace lobatto
