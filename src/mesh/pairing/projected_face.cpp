#include "mesh/pairing/projected_face.h"

#include <algorithm>
#include <cmath>

#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

Point bilinear(const std::array<Point, 4>& c, const Point& at) {
  return plus_scaled(plus_scaled(plus_scaled(c[0], at[0], c[1]), at[1], c[2]), at[0] * at[1], c[3]);
}

/// The a and b with a first + b second = target, in the plane z = 0.
Point coordinates_along(const Point& first, const Point& second, const Point& target) {
  const double determinant = cross(first, second)[2];
  return {cross(target, second)[2] / determinant, cross(first, target)[2] / determinant, 0};
}

constexpr int most_newton_steps = 12;
constexpr double last_newton_step = 1e-9;  // the error after it is about its square

}  // namespace

ProjectedFace::ProjectedFace(const OuterFace& face, const OuterFace& viewer)
    : face_(&face), map_(face), first_node_(difference(face.nodes[0], viewer.centre)) {
  const int dimension = dimension_of(face.shape);
  if (dimension > 0) {
    const Point edge = difference(viewer.nodes[1], viewer.nodes[0]);
    axes_[0] = unit_vector(plus_scaled(edge, -dot(edge, viewer.normal), viewer.normal));
  }
  if (dimension > 1) axes_[1] = cross(viewer.normal, axes_[0]);

  const int count = tiles_along_an_edge();
  const double size = 1.0 / count;
  for (int j = 0; j < (dimension > 1 ? count : 1); ++j)
    for (int i = 0; i < (face.shape == Shape::triangle ? count - j : count); ++i) {
      tiles_.push_back(make_tile({i * size, j * size, 0}, size));
      if (face.shape == Shape::triangle && i + j + 1 < count)
        tiles_.push_back(make_tile({(i + 1) * size, (j + 1) * size, 0}, -size));
    }
}

Point ProjectedFace::from_viewer(const Point& offset) const { return plus_scaled(first_node_, 1, offset); }

int ProjectedFace::tiles_along_an_edge() const {
  constexpr double allowed_miss = 2e-3;  // of the radius
  constexpr int most = 4;
  if (face_->order == 1 || map_.is_affine()) return 1;
  const Tile whole = make_tile({}, 1);
  double miss = 0;
  for (const Point& at : lagrange_element(face_->shape, face_->order + 1).nodes())
    miss = std::max(miss, length_of(difference(place_at(at), bilinear(whole.to_place, at))));
  return std::clamp(static_cast<int>(std::ceil(std::sqrt(miss / (allowed_miss * face_->radius)))), 1, most);
}

ProjectedFace::Tile ProjectedFace::make_tile(const Point& corner, double size) const {
  const int dimension = dimension_of(face_->shape);
  Tile tile{.outline = {},
            .to_reference = {corner, {dimension > 0 ? size : 0, 0, 0}, {0, dimension > 1 ? size : 0, 0}}};
  polygon::Polygon& places = tile.outline;
  for (const Point& vertex : reference_cell(face_->shape).vertices)
    places.push_back(place_at(bilinear(tile.to_reference, vertex)));
  if (dimension == 0) places.push_back({1, 0, 0});  // a point stands for an interval of length 1
  tile.to_place = {places[0], difference(places[1], places[0]),
                   dimension > 1 ? difference(places[2], places[0]) : Point{0, 1, 0}};
  if (face_->shape == Shape::quadrilateral) {
    tile.to_place[3] = difference(difference(places[3], places[2]), tile.to_place[1]);
    std::swap(places[2], places[3]);
  }
  if (polygon::measure(places) < 0) std::ranges::reverse(places);
  return tile;
}

ProjectedFace::Preimage ProjectedFace::in_tile(const Tile& tile, const Point& place) {
  const std::array<Point, 4>& c = tile.to_place;
  Point at{0.5, 0.5, 0};
  const auto along = [&](int axis) { return plus_scaled(c[1 + axis], at[1 - axis], c[3]); };
  for (int iteration = 0; iteration < most_newton_steps; ++iteration) {
    const Point step = coordinates_along(along(0), along(1), difference(place, bilinear(c, at)));
    at = plus_scaled(at, 1, step);
    if (c[3] == Point{} || length_of(step) < last_newton_step) break;
  }
  const auto side = [](double size) { return size == 0 ? 1 : size; };
  const double share = side(tile.to_reference[1][0]) * side(tile.to_reference[2][1]);
  return {bilinear(tile.to_reference, at), std::abs(share / cross(along(0), along(1))[2])};
}

Point ProjectedFace::seen_at(const Tile& tile, const Point& place) const {
  Point at = in_tile(tile, place).reference;
  for (int iteration = 0; iteration < most_newton_steps && face_->order > 1 && !map_.is_affine(); ++iteration) {
    const auto [offset, jacobian] = map_(at);
    const Point second = jacobian.dimension > 1 ? place_of(jacobian.tangents[1]) : Point{0, 1, 0};
    const Point step =
        coordinates_along(place_of(jacobian.tangents[0]), second, difference(place, place_of(from_viewer(offset))));
    if (!(length_of(step) < 0.5)) break;  // the face is seen edge on
    at = plus_scaled(at, 1, step);
    if (length_of(step) < last_newton_step) break;
  }
  return at;
}

}  // namespace lobatto
