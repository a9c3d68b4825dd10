#include "basis/series.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace lobatto {
namespace {

/// The angle whose cosine is one of `count` Chebyshev points.
double chebyshev_angle(int point, int count) { return std::numbers::pi * (point + 0.5) / count; }

/// The basis with entry(row, column) applied along each direction of its tables, which then have `rows` along each.
template <class Entry>
Basis along_each_direction(Basis basis, int rows, const Entry& entry) {
  const int columns = series_length(basis);
  std::size_t inner = basis.nodes;
  for (int d = 0; d < (basis.tensor ? 1 : basis.dimension); ++d, inner *= rows) {
    for (std::vector<double>* table : {&basis.values, &basis.derivatives}) {
      const std::size_t outer = table->size() / (columns * inner);
      std::vector<double> result(outer * rows * inner);
      for (int pair = 0; pair < rows * columns; ++pair) {
        const int row = pair / columns, column = pair % columns;
        const double factor = entry(row, column);
        for (std::size_t o = 0; o < outer; ++o)
          for (std::size_t i = 0; i < inner; ++i)
            result[(o * rows + row) * inner + i] += factor * (*table)[(o * columns + column) * inner + i];
      }
      *table = std::move(result);
    }
    basis.points = basis.points / columns * rows;
  }
  return basis;
}

/// How far along a side of this length a point is. A side that has collapsed takes the middle, as basis/modes.h does.
double fraction_of(double position, double length) {
  return length > 1e-14 ? std::clamp(position / length, 0.0, 1.0) : 0.5;
}

}  // namespace

kernels::Cube cube_of(Shape shape) {
  return {dimension_of(shape), shape == Shape::triangle || shape == Shape::prism || shape == Shape::tetrahedron,
          shape == Shape::tetrahedron || shape == Shape::pyramid};
}

Point to_cube(Shape shape, const Point& reference) {
  const kernels::Cube cube = cube_of(shape);
  const double section = cube.narrows_along_z ? 1 - reference[2] : 1;
  Point point = reference;
  if (!cube.is_tensor()) point[0] = fraction_of(reference[0], section - (cube.narrows_along_y ? reference[1] : 0));
  if (cube.narrows_along_z) point[1] = fraction_of(reference[1], section);
  for (int d = 0; d < cube.dimension; ++d) point[d] = 2 * point[d] - 1;
  return point;
}

Rule rule_without_points(Shape shape) { return {dimension_of(shape), is_tensor(shape), {}}; }

std::shared_ptr<const Basis> make_series_basis(const Element& element) {
  Rule rule = rule_without_points(element.shape());
  const kernels::Cube cube = cube_of(rule.tensor ? Shape::line : element.shape());
  const int length = element.degree() + 1;
  const int count = kernels::grid_size(length, cube.dimension);
  rule.factor = {std::vector<Point>(count), std::vector<double>(count)};
  for (int i = 0; i < count; ++i) {
    Point point{};
    for (int d = 0, rest = i; d < cube.dimension; ++d, rest /= length)
      point[d] = std::cos(chebyshev_angle(rest % length, length));
    cube.to_reference(point.data(), rule.factor.points[i].data());
  }
  return series_through(*make_basis(element, rule));
}

int series_length(const Basis& series) {
  return static_cast<int>(std::lround(std::pow(series.points, series.tensor ? 1 : 1.0 / series.dimension)));
}

Basis samples_for_products(const Basis& series) {
  const int count = 2 * series_length(series) - 1;
  return along_each_direction(series, count,
                              [&](int point, int term) { return std::cos(term * chebyshev_angle(point, count)); });
}

std::shared_ptr<const Basis> series_through(const Basis& samples) {
  const int count = series_length(samples);
  return std::make_shared<const Basis>(along_each_direction(samples, count, [&](int term, int point) {
    return (term == 0 ? 1.0 : 2.0) / count * std::cos(term * chebyshev_angle(point, count));
  }));
}

std::vector<double> series_derivatives(int length) {
  std::vector<double> matrix(static_cast<std::size_t>(length) * length);
  for (int from = 1; from < length; ++from)
    for (int to = from - 1; to >= 0; to -= 2) matrix[to * length + from] = (to == 0 ? 2.0 : 4.0) * from;
  return matrix;
}

}  // namespace lobatto
