#include "mesh/check/touch/crossing.h"

#include <algorithm>
#include <cmath>

#include "mesh/geometry/vectors.h"

namespace lobatto::touch {
namespace {

struct Segment {
  Point start, end;

  Point along() const { return difference(end, start); }
};

Segment segment_of(const Facet& facet, const SubEntity& edge) {
  return {facet.corners[edge.vertices[0]], facet.corners[edge.vertices[1]]};
}

/// How far a facet may lie from the flat triangles, or the segment, between its corners.
double unevenness(const Facet& facet) {
  if (facet.shape != Shape::quadrilateral) return facet.sag;
  const auto& [a, b, c, d] = facet.corners;
  return facet.sag + length_of(facet.normal_part(difference(difference(a, b), difference(c, d)))) / 4;
}

/// Where two segments pass within `reach`, if each goes on to more than `margin` on both sides of the other.
std::optional<Point> meeting_point(const Segment& a, const Segment& b, double reach, double margin) {
  const Point normal = cross(a.along(), b.along()), apart = difference(b.start, a.start);
  const double area = length_of(normal), length_a = length_of(a.along()), length_b = length_of(b.along());
  if (!(area > Tolerances::parallel * length_a * length_b) || std::abs(dot(apart, normal)) > reach * area) return {};
  const double on_a = dot(cross(apart, b.along()), normal) / (area * area);
  const double on_b = dot(cross(apart, a.along()), normal) / (area * area);
  if (std::min(on_a, 1 - on_a) * area <= margin * length_b || std::min(on_b, 1 - on_b) * area <= margin * length_a)
    return {};
  return plus_scaled(a.start, on_a, a.along());
}

/// Where a segment passes through a triangle, if it clears the plane and the edges by more than `margin`.
std::optional<Point> piercing_point(const Segment& segment, const std::array<Point, 3>& triangle, double margin) {
  const Point normal = unit_vector(cross(difference(triangle[1], triangle[0]), difference(triangle[2], triangle[0])));
  const double start = dot(difference(segment.start, triangle[0]), normal);
  const double end = dot(difference(segment.end, triangle[0]), normal);
  if (!(std::min(start, end) < -margin && std::max(start, end) > margin)) return {};
  const Point point = plus_scaled(segment.start, start / (start - end), segment.along());
  const double slack = margin * length_of(segment.along()) / std::abs(start - end);  // more, at a shallow angle
  for (int corner = 0; corner < 3; ++corner) {
    const Point edge = difference(triangle[(corner + 1) % 3], triangle[corner]);
    if (dot(cross(edge, difference(point, triangle[corner])), normal) <= slack * length_of(edge)) return {};
  }
  return point;
}

std::optional<Point> piercing_point(const Segment& segment, const Facet& facet, double margin) {
  const auto& [a, b, c, d] = facet.corners;
  const std::optional<Point> point = piercing_point(segment, {a, b, c}, margin);
  if (point || facet.shape == Shape::triangle) return point;
  // Both diagonals, so that a segment through one of them is seen.
  for (const std::array<Point, 3>& triangle : {std::array{b, c, d}, std::array{a, b, d}, std::array{a, c, d}})
    if (const std::optional<Point> other = piercing_point(segment, triangle, margin)) return other;
  return {};
}

}  // namespace

std::optional<Point> crossing_of(const Facet& facet, const Facet& other, const Tolerances& tolerances) {
  const double width = std::min(facet.width, other.width), contact = tolerances.contact(width);
  const double uneven = unevenness(facet) + unevenness(other), margin = uneven + contact / 2;
  const bool has_area = facet.shape != Shape::line;
  const bool is_parallel = std::all_of(other.tangents.begin(), other.tangents.end(), [&](const Point& tangent) {
    return length_of(facet.normal_part(tangent)) <= Tolerances::parallel;
  });
  const double reach = is_parallel || !has_area ? tolerances.hairline(width) : contact;
  for (const SubEntity& edge : reference_cell(facet.shape).entities[1]) {
    const Segment segment = segment_of(facet, edge);
    if (const auto point = has_area && !is_parallel ? piercing_point(segment, other, margin) : std::nullopt)
      return point;
    if (has_area && uneven > contact) continue;  // the chords of a thin curved wall may cross
    for (const SubEntity& other_edge : reference_cell(other.shape).entities[1])
      if (const auto point = meeting_point(segment, segment_of(other, other_edge), reach, margin)) return point;
  }
  return {};
}

}  // namespace lobatto::touch
