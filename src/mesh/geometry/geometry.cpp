#include "mesh/geometry/geometry.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/threads.h"
#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

Point scaled(const Point& a, double factor) { return {a[0] * factor, a[1] * factor, a[2] * factor}; }

Point relative_sum(std::span<const Point> nodes, const double* weights) {
  Point sum{};
  for (std::size_t node = 1; node < nodes.size(); ++node)
    for (int axis = 0; axis < 3; ++axis) sum[axis] += weights[node] * (nodes[node][axis] - nodes[0][axis]);
  return sum;
}

}  // namespace

double Jacobian::determinant() const {
  const auto& [a, b, c] = tangents;
  if (dimension == 3) return dot(cross(a, b), c);
  return dimension == 2 ? cross(a, b)[2] : a[0];
}

double Jacobian::density() const {
  if (dimension == 0) return 1;
  if (dimension == 3) return std::abs(determinant());
  const Point spanned = dimension == 2 ? cross(tangents[0], tangents[1]) : tangents[0];
  return std::sqrt(dot(spanned, spanned));
}

std::array<Point, 3> Jacobian::inverse() const {
  const Point& a = tangents[0];
  const Point& b = tangents[1];
  if (dimension == 0) return {};
  if (dimension == 1) return {scaled(a, 1 / dot(a, a))};
  const Point normal = cross(a, b);
  const Point& c = dimension == 3 ? tangents[2] : normal;
  const double factor = 1 / dot(normal, c);
  return {scaled(cross(b, c), factor), scaled(cross(c, a), factor), dimension == 3 ? scaled(normal, factor) : Point{}};
}

GeometryMap::GeometryMap(Shape shape, int order, std::span<const Point> reference_points)
    : dimension_(dimension_of(shape)), size_(static_cast<int>(reference_points.size())) {
  if (dimension_ > 0) table_ = lagrange_element(shape, order).tabulate(reference_points);
}

Point GeometryMap::offset(std::span<const Point> nodes, int point) const {
  return dimension_ > 0 ? relative_sum(nodes, &table_.values[point * nodes.size()]) : Point{};
}

Point GeometryMap::position(std::span<const Point> nodes, int point) const {
  const Point shift = offset(nodes, point);
  return {nodes[0][0] + shift[0], nodes[0][1] + shift[1], nodes[0][2] + shift[2]};
}

Jacobian GeometryMap::jacobian(std::span<const Point> nodes, int point) const {
  if (dimension_ == 3) {  // the same sums, side by side
    const std::size_t stride = size_ * nodes.size();
    const double* slopes = &table_.derivatives[point * nodes.size()];
    Point a{}, b{}, c{};
    for (std::size_t node = 1; node < nodes.size(); ++node) {
      const Point offset = difference(nodes[node], nodes[0]);
      a = plus_scaled(a, slopes[node], offset);
      b = plus_scaled(b, slopes[stride + node], offset);
      c = plus_scaled(c, slopes[2 * stride + node], offset);
    }
    return {3, {a, b, c}};
  }
  Jacobian result{dimension_};
  for (int direction = 0; direction < dimension_; ++direction)
    result.tangents[direction] = relative_sum(nodes, &table_.derivatives[(direction * size_ + point) * nodes.size()]);
  return result;
}

const SubEntity& sub_entity(const Mesh& mesh, int dimension, const Entity& entity) {
  return reference_cell(mesh.blocks[entity.block].shape).entities[dimension][entity.index];
}

std::vector<Point> entity_coordinates(const Mesh& mesh, int dimension, const Entity& entity) {
  const CellBlock& block = mesh.blocks[entity.block];
  const auto nodes = block.coordinates_of(entity.cell);
  const std::vector<int>& closure = lagrange_element(block.shape, block.order).closure(dimension, entity.index);
  std::vector<Point> result(closure.size());
  std::transform(closure.begin(), closure.end(), result.begin(), [&](int node) { return nodes[node]; });
  return result;
}

std::vector<Point> held_coordinates(const Mesh& mesh, const Group& group, const Entity& member) {
  const std::vector<Point> points = entity_coordinates(mesh, group.dimension, member);
  return group.origin.holds_middles ? std::vector{points[points.size() / 2]} : points;
}

std::vector<Point> points_in_cell(Shape shape, int dimension, int index, std::span<const Point> points) {
  std::vector<Point> result(points.begin(), points.end());
  for (Point& point : result) point = point_in_cell(shape, reference_cell(shape).entities[dimension][index], point);
  return result;
}

Point reference_centre(Shape shape) {
  const std::vector<Point>& vertices = reference_cell(shape).vertices;
  const std::vector<double> weights(vertices.size(), 1.0 / static_cast<double>(vertices.size()));
  return relative_sum(vertices, weights.data());  // the first vertex is the origin
}

std::int64_t local_cell_count(const Mesh& mesh) {
  std::int64_t count = 0;
  for (const CellBlock& block : mesh.blocks) count += block.count;
  return count;
}

std::int64_t global_cell_count(const Mesh& mesh) { return mesh.communicator.sum(local_cell_count(mesh)); }

BoundingBox bounding_box(std::span<const Point> points) {
  constexpr double far = std::numeric_limits<double>::infinity();
  // In plain numbers, which stay in registers.
  double x0 = far, y0 = far, z0 = far, x1 = -far, y1 = -far, z1 = -far;
  for (const auto [x, y, z] : points) {
    x0 = x < x0 ? x : x0;
    y0 = y < y0 ? y : y0;
    z0 = z < z0 ? z : z0;
    x1 = x > x1 ? x : x1;
    y1 = y > y1 ? y : y1;
    z1 = z > z1 ? z : z1;
  }
  return {{x0, y0, z0}, {x1, y1, z1}};
}

BoundingBox bounding_box(const Mesh& mesh) {
  BoundingBox box = bounding_box(std::span<const Point>());
  constexpr std::int64_t grain = 1 << 14;
  for (const CellBlock& block : mesh.blocks) {
    std::vector<BoundingBox> parts(range_count(std::ssize(block.coordinates), grain));
    for_each_range(std::ssize(block.coordinates), grain, [&](std::int64_t begin, std::int64_t end) {
      parts[begin / grain] = bounding_box(std::span(block.coordinates).subspan(begin, end - begin));
    });
    for (const BoundingBox& part : parts) enlarge(box, part.lower, part.upper);
  }
  mesh.communicator.reduce(std::span<double>(box.lower), MPI_MIN);
  mesh.communicator.reduce(std::span<double>(box.upper), MPI_MAX);
  return box;
}

}  // namespace lobatto
