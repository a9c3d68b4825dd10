#include "mesh/pairing/polygon.h"

#include <algorithm>

#include "mesh/geometry/vectors.h"

namespace lobatto::polygon {
namespace {

/// Twice the area of the triangle; positive if `point` is to the left of the line.
double leftness(const Point& from, const Point& to, const Point& point) {
  return (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);
}

Polygon left_part(const Polygon& polygon, const Point& from, const Point& to) {
  Polygon part;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Point& here = polygon[i];
    const Point& next = polygon[(i + 1) % polygon.size()];
    const double first = leftness(from, to, here), second = leftness(from, to, next);
    if (first >= 0) part.push_back(here);
    if (first * second < 0) part.push_back(plus_scaled(here, first / (first - second), difference(next, here)));
  }
  if (part.size() < 3) part.clear();
  return part;
}

}  // namespace

double measure(const Polygon& polygon) {
  if (polygon.size() == 2) return polygon[1][0] - polygon[0][0];
  double twice = 0;
  for (std::size_t i = 2; i < polygon.size(); ++i) twice += leftness(polygon[0], polygon[i - 1], polygon[i]);
  return twice / 2;
}

Point centroid(const Polygon& polygon) {
  static const Quadrature middle_of_line{{{0.5, 0, 0}}, {1}}, middle_of_triangle{{{1. / 3, 1. / 3, 0}}, {0.5}};
  const Quadrature rule = mapped_rule(polygon, polygon.size() == 2 ? middle_of_line : middle_of_triangle);
  const double total = measure(polygon);
  Point mean{};
  for (int i = 0; i < rule.size(); ++i) mean = plus_scaled(mean, rule.weights[i] / total, rule.points[i]);
  return mean;
}

Polygon intersection(Polygon polygon, const Polygon& other) {
  if (other.size() == 2) {
    const Point low = std::max(polygon[0], other[0]), high = std::min(polygon[1], other[1]);
    return low < high ? Polygon{low, high} : Polygon{};
  }
  for (std::size_t i = 0; i < other.size() && !polygon.empty(); ++i)
    polygon = left_part(polygon, other[i], other[(i + 1) % other.size()]);
  return polygon;
}

bool contains(const Polygon& polygon, const Point& point) {
  if (polygon.size() == 2) return polygon[0][0] <= point[0] && point[0] <= polygon[1][0];
  for (std::size_t i = 0; i < polygon.size(); ++i)
    if (leftness(polygon[i], polygon[(i + 1) % polygon.size()], point) < 0) return false;
  return true;
}

Quadrature mapped_rule(const Polygon& polygon, const Quadrature& rule) {
  Quadrature mapped;
  const auto add = [&](const Point& first, const Point& second, double size) {
    for (int i = 0; i < rule.size(); ++i) {
      const Point along = plus_scaled(polygon[0], rule.points[i][0], difference(first, polygon[0]));
      mapped.points.push_back(plus_scaled(along, rule.points[i][1], difference(second, polygon[0])));
      mapped.weights.push_back(size * rule.weights[i]);
    }
  };
  const double total = measure(polygon);
  if (polygon.size() == 2) add(polygon[1], polygon[0], total);
  for (std::size_t i = 2; i < polygon.size(); ++i)
    if (const double twice = leftness(polygon[0], polygon[i - 1], polygon[i]); twice > 1e-15 * total)
      add(polygon[i - 1], polygon[i], twice);
  return mapped;
}

}  // namespace lobatto::polygon
