#include "mesh/check/touch/faceting.h"

#include <algorithm>
#include <cmath>

#include "mesh/geometry/vectors.h"

namespace lobatto::touch {
namespace {

/// Facets that turn by more than 50 degrees meet at a crease.
constexpr double smooth_cosine = 0.64;

/// The cosine of 36 degrees. Hanging nodes on a circle of four facets or more leave a smaller angle than that.
constexpr double pinch_cosine = 0.81;

bool is_face(const Facet& facet) { return facet.outward != Point{}; }

Point towards_centre(const Facets::Corner& corner) {
  return difference(corner.facet->centre, corner.facet->corners[corner.index]);
}

/// For an edge, the direction along it from this corner; else a normal. It is a unit vector if the facet is straight.
Point axis_at(const Facets::Corner& corner) {
  const Facet& facet = *corner.facet;
  if (facet.shape != Shape::line) return is_face(facet) ? facet.outward : cross(facet.tangents[0], facet.tangents[1]);
  return plus_scaled({}, (corner.index == 0 ? 1 : -1) / facet.extent, difference(facet.corners[1], facet.corners[0]));
}

/// The tangent or the normal of the smooth surface at a corner: the mean over the facets on this side of any crease.
Point smooth_axis(const Facets& facets, const Facet& facet, int index) {
  const Point own = axis_at({&facet, index});
  Point sum = plus_scaled({}, facet.extent, own);
  for (const Facets::Corner& other : facets.around(facet, index)) {
    if (other.facet == &facet || !other.facet->is_straight()) continue;
    if (is_face(facet) && dot(facet.outward, other.facet->outward) < smooth_cosine) continue;
    const Point axis = axis_at(other);
    const double cosine = dot(own, axis), sign = facet.shape == Shape::line || cosine < 0 ? -1 : 1;
    if (sign * cosine > smooth_cosine) sum = plus_scaled(sum, sign * other.facet->extent, axis);
  }
  return unit_vector(sum);
}

/// Whether the faces around one lie in its plane, or beyond creases. Most do, and this is quick to see.
bool is_in_plane(const Facets& faces, const Facet& face) {
  for (int index = 0; index < face.corner_count; ++index)
    for (const Facets::Corner& other : faces.around(face, index))
      if (const double cosine = dot(face.outward, other.facet->outward); cosine > smooth_cosine && cosine < 1 - 1e-12)
        return false;
  return true;
}

/// The mean of two estimates, but 0 if they disagree, and at most twice the lesser.
Point limited_mean(const Point& a, const Point& b) {
  if (!(dot(a, b) > 0)) return {};
  const Point sum = plus_scaled(a, 1, b);
  return plus_scaled({}, std::min(0.5, 2 * std::min(length_of(a), length_of(b)) / length_of(sum)), sum);
}

/// Whether a direction from a corner, seen along the facet's normal, lies between the facet's edges there.
bool points_into(const Facets::Corner& corner, const Point& direction) {
  const Facet& facet = *corner.facet;
  const bool is_triangle = facet.shape == Shape::triangle;
  const auto edge_to = [&](int other) { return difference(facet.corners[other], facet.corners[corner.index]); };
  const Point first = edge_to(is_triangle ? (corner.index + 1) % 3 : corner.index ^ 1);
  const Point second = edge_to(is_triangle ? (corner.index + 2) % 3 : corner.index ^ 2);
  const Point normal = cross(first, second);
  return dot(cross(first, direction), normal) > 0 && dot(cross(direction, second), normal) > 0;
}

/// For two outer faces at one vertex of a mesh that fills its space.
bool face_each_other(const Facets::Corner& own, const Facets::Corner& other) {
  if (dot(own.facet->outward, other.facet->outward) > -pinch_cosine) return false;
  const Point here = towards_centre(own), there = towards_centre(other);
  if (!(dot(there, own.facet->outward) > dot(here, own.facet->outward))) return false;  // the edge of a blade
  return own.facet->shape == Shape::line ? dot(here, there) > 0 : points_into(own, there) || points_into(other, here);
}

/// For two of the `count` outer edges at one vertex of a shell.
bool run_together(const Facets::Corner& own, const Facets::Corner& other, std::size_t count) {
  const Point here = axis_at(own), there = axis_at(other);
  if (dot(here, there) < pinch_cosine) return false;
  if (dot(own.facet->outward, other.facet->outward) > 0.7) return false;  // the end of a fold, or of a cellular panel
  const Point aside = plus_scaled(there, -dot(here, there), here);
  const bool is_spike = count == 2 && dot(aside, own.facet->outward) < 0;
  return !is_spike;
}

}  // namespace

Bulge::Bulge(const Facets& facets, const Facet& facet) : shape_(facet.shape) {
  if (shape_ == Shape::point || !facet.is_straight() || (is_face(facet) && is_in_plane(facets, facet))) return;
  std::array<Point, 4> axes{};
  for (int corner = 0; corner < facet.corner_count; ++corner) axes[corner] = smooth_axis(facets, facet, corner);
  // A parabola rises by a quarter of its span times the slope at its ends.
  const auto rise = [&](int from, int to) {
    const Point edge = difference(facet.corners[to], facet.corners[from]);
    const Point along_axis = plus_scaled({}, dot(edge, axes[from]), axes[from]);
    const Point slope = shape_ == Shape::line ? along_axis : difference(edge, along_axis);
    return plus_scaled({}, 0.25, facet.normal_part(difference(slope, edge)));
  };
  auto* bulge = edges_.begin();
  for (const SubEntity& edge : reference_cell(shape_).entities[1]) {
    *bulge = limited_mean(rise(edge.vertices[0], edge.vertices[1]), rise(edge.vertices[1], edge.vertices[0]));
    bound_ = std::max(bound_, 2 * length_of(*bulge++));
  }
}

Point Bulge::at(const Point& reference) const {
  const double x = reference[0], y = reference[1];
  const bool is_quadrilateral = shape_ == Shape::quadrilateral;
  const std::array weights = is_quadrilateral ? std::array{(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y}
                                              : std::array{1 - x - y, x, y, 0.0};
  Point sum{};
  const auto* bulge = edges_.begin();
  for (const SubEntity& edge : reference_cell(shape_).entities[1]) {
    const double a = weights[edge.vertices[0]], b = weights[edge.vertices[1]];
    sum = plus_scaled(sum, is_quadrilateral && a + b > 0 ? 4 * a * b / (a + b) : 4 * a * b, *bulge++);
  }
  return sum;
}

int corners_on_creases(const Facets& faces, const Facet& face) {
  const auto is_beyond_crease = [&](const Facets::Corner& other) {
    return dot(face.outward, other.facet->outward) < smooth_cosine;
  };
  int count = 0;
  for (int index = 0; index < face.corner_count; ++index) {
    const std::span<const Facets::Corner> corners = faces.around(face, index);
    count += std::any_of(corners.begin(), corners.end(), is_beyond_crease) ? 1 : 0;
  }
  return count;
}

bool is_pinched(const Surface& surface, const Facet& face) {
  if (face.shape == Shape::point) return false;
  for (int index = 0; index < face.corner_count; ++index) {
    const Facets::Corner own{&face, index};
    const std::span<const Facets::Corner> corners = surface.outer_faces().around(face, index);
    const auto pinches = [&](const Facets::Corner& other) {
      if (other.facet == &face) return false;
      return surface.fills_space() ? face_each_other(own, other) : run_together(own, other, corners.size());
    };
    if (std::none_of(corners.begin(), corners.end(), pinches)) return false;
  }
  return true;
}

}  // namespace lobatto::touch
