#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "basis/shape.h"

// What is known about the reference cells without the code under test.
namespace lobatto::test {

inline constexpr std::array cell_shapes{Shape::line,       Shape::triangle, Shape::quadrilateral, Shape::tetrahedron,
                                        Shape::hexahedron, Shape::prism,    Shape::pyramid};

inline std::string shape_name(const testing::TestParamInfo<Shape>& info) { return std::string(name_of(info.param)); }

/// Positive inside the cell and 0 on its sides.
inline double depth(Shape shape, const Point& point) {
  const auto [x, y, z] = point;
  switch (shape) {
    case Shape::line: return std::min(x, 1 - x);
    case Shape::triangle: return std::min({x, y, 1 - x - y});
    case Shape::quadrilateral: return std::min({x, y, 1 - x, 1 - y});
    case Shape::tetrahedron: return std::min({x, y, z, 1 - x - y - z});
    case Shape::prism: return std::min({x, y, z, 1 - x - y, 1 - z});
    case Shape::pyramid: return std::min({x, y, z, 1 - x - z, 1 - y - z});
    default: return std::min({x, y, z, 1 - x, 1 - y, 1 - z});
  }
}

using Exponents = std::array<int, 3>;

/// Those of every monomial up to this total degree.
inline std::vector<Exponents> exponents_up_to(Shape shape, int degree) {
  const int dimension = dimension_of(shape);
  std::vector<Exponents> all;
  for (int i = 0; i <= degree; ++i)
    for (int j = 0; j <= (dimension > 1 ? degree - i : 0); ++j)
      for (int k = 0; k <= (dimension > 2 ? degree - i - j : 0); ++k) all.push_back({i, j, k});
  return all;
}

inline double monomial(const Exponents& exponents, const Point& point) {
  double value = 1;
  for (int axis = 0; axis < 3; ++axis)
    for (int n = 0; n < exponents[axis]; ++n) value *= point[axis];
  return value;
}

inline double monomial_integral(Shape shape, const Exponents& exponents) {
  const auto [i, j, k] = exponents;
  const auto factorial = [](int n) { return std::tgamma(n + 1.0); };
  switch (shape) {
    case Shape::triangle:
    case Shape::prism: return factorial(i) * factorial(j) / factorial(i + j + 2) / (k + 1);
    case Shape::tetrahedron: return factorial(i) * factorial(j) * factorial(k) / factorial(i + j + k + 3);
    case Shape::pyramid: return factorial(k) * factorial(i + j + 2) / factorial(i + j + k + 3) / ((i + 1) * (j + 1));
    default: return 1.0 / ((i + 1) * (j + 1) * (k + 1));
  }
}

}  // namespace lobatto::test
