#include "basis/element.h"

#include <gtest/gtest.h>

#include <map>
#include <numeric>
#include <random>

#include "basis/basis.h"
#include "basis/modes.h"
#include "reference.h"

namespace lobatto::test {
namespace {

std::vector<Point> random_points(Shape shape, std::size_t count) {
  std::mt19937 random(7);
  std::uniform_real_distribution<double> uniform;
  std::vector<Point> points;
  while (points.size() < count) {
    Point point{};
    for (int axis = 0; axis < dimension_of(shape); ++axis) point[axis] = uniform(random);
    if (shape == Shape::point || depth(shape, point) > 0) points.push_back(point);
  }
  return points;
}

/// Also a hair away from nodes, where barycentric formulas lose their digits.
std::vector<Point> awkward_points(const Element& element) {
  std::vector<Point> points = random_points(element.shape(), 3);
  for (const int node : {0, element.size() / 2, element.size() - 1}) {
    points.push_back(element.nodes()[node]);
    points.emplace_back(element.nodes()[node])[dimension_of(element.shape()) - 1] -= 1e-11;
  }
  return points;
}

void expect_reproduced(const Element& element, const std::vector<Point>& points, int degree) {
  const Tabulation table = element.tabulate(points);
  for (const Exponents& exponents : exponents_up_to(element.shape(), degree)) {
    std::vector<double> nodal;
    for (const Point& node : element.nodes()) nodal.push_back(monomial(exponents, node));
    const auto interpolate = [&](const std::vector<double>& rows, std::size_t row) {
      return std::inner_product(nodal.begin(), nodal.end(), &rows[row * nodal.size()], 0.0);
    };
    for (std::size_t i = 0; i < points.size(); ++i) {
      ASSERT_NEAR(interpolate(table.values, i), monomial(exponents, points[i]), 1e-13) << "point " << i;
      for (int axis = 0; axis < dimension_of(element.shape()); ++axis) {
        Exponents lower = exponents;
        const int factor = lower[axis]--;
        ASSERT_NEAR(interpolate(table.derivatives, axis * points.size() + i), factor * monomial(lower, points[i]),
                    5e-12)
            << "point " << i;
      }
    }
  }
}

class Lagrange : public testing::TestWithParam<Shape> {};
INSTANTIATE_TEST_SUITE_P(, Lagrange, testing::ValuesIn(cell_shapes), shape_name);

TEST_P(Lagrange, StartsFromTheVertices) {
  EXPECT_EQ(lagrange_element(GetParam(), 1).nodes(), reference_cell(GetParam()).vertices);
}

TEST_P(Lagrange, IsOneAtItsOwnNodeAndZeroAtTheOthers) {
  for (int degree = 1; degree <= max_degree(GetParam()); ++degree) {
    const Element& element = lagrange_element(GetParam(), degree);
    EXPECT_TRUE(make_basis(element, nodal_rule(element))->is_collocated()) << degree;
  }
}

TEST_P(Lagrange, ReproducesPolynomialsAndTheirGradients) {
  for (int degree = 1; degree <= max_degree(GetParam()); ++degree) {
    SCOPED_TRACE(degree);
    const Element& element = lagrange_element(GetParam(), degree);
    expect_reproduced(element, awkward_points(element), degree);
  }
}

TEST_P(Lagrange, HasTheDerivativesOfItsValues) {
  constexpr double step = 1e-6;
  const Element& element = lagrange_element(GetParam(), 4);
  for (const Point& point : random_points(GetParam(), 3)) {
    for (int axis = 0; axis < dimension_of(GetParam()); ++axis) {
      std::vector<Point> points(3, point);
      points[1][axis] -= step;
      points[2][axis] += step;
      const Tabulation table = element.tabulate(points);
      for (int node = 0, size = element.size(); node < size; ++node)
        ASSERT_NEAR(table.derivatives[axis * 3 * size + node],
                    (table.values[2 * size + node] - table.values[size + node]) / (2 * step), 1e-7);
    }
  }
}

void expect_trace(const Element& element, const SubEntity& entity, const std::vector<int>& closure) {
  const Point own_point = random_points(entity.shape, 1)[0];
  const Point point = point_in_cell(element.shape(), entity, own_point);
  const std::vector<double> own = lagrange_element(entity.shape, element.degree()).tabulate({&own_point, 1}).values;
  ASSERT_EQ(closure.size(), own.size());
  std::vector<double> expected(element.size());
  for (std::size_t node = 0; node < own.size(); ++node) expected[closure[node]] = own[node];
  const std::vector<double> values = element.tabulate({&point, 1}).values;
  for (int node = 0; node < element.size(); ++node) ASSERT_NEAR(values[node], expected[node], 1e-13);
}

TEST_P(Lagrange, IsTheEntitysOwnElementOnEachEntity) {
  for (int degree = 1; degree <= max_degree(GetParam()); ++degree) {
    SCOPED_TRACE(degree);
    const Element& element = lagrange_element(GetParam(), degree);
    for (int dimension = 0; dimension <= dimension_of(GetParam()); ++dimension) {
      int index = 0;
      for (const SubEntity& entity : reference_cell(GetParam()).entities[dimension])
        expect_trace(element, entity, element.closure(dimension, index++));
    }
  }
}

TEST_P(Lagrange, HasASmallLebesgueConstant) {
  // At degree 8. Equally spaced nodes have 10.9 on the line, 24 on the triangle and 40 on the tetrahedron.
  const std::map<Shape, double> bounds{{Shape::line, 2.1},     {Shape::quadrilateral, 4.3}, {Shape::hexahedron, 8.7},
                                       {Shape::triangle, 5.2}, {Shape::prism, 10.7},        {Shape::tetrahedron, 12},
                                       {Shape::pyramid, 20}};
  const Element& element = lagrange_element(GetParam(), 8);
  const std::vector<double> values = element.tabulate(random_points(GetParam(), 2000)).values;
  for (auto row = values.begin(); row != values.end(); row += element.size()) {
    const auto add_size = [](double sum, double value) { return sum + std::abs(value); };
    ASSERT_LT(std::accumulate(row, row + element.size(), 0.0, add_size), bounds.at(GetParam()));
  }
}

TEST(Pyramid, KeepsLinearFunctionsLevelWithItsApex) {
  expect_reproduced(lagrange_element(Shape::pyramid, 2), {{0.3, -0.2, 1}, {0, 0, 1 + 1e-13}}, 1);
}

TEST(Modes, AreOrthonormal) {
  constexpr int degree = 4;
  for (const Shape shape : {Shape::triangle, Shape::tetrahedron, Shape::prism, Shape::pyramid}) {
    const int size = lagrange_element(shape, degree).size();
    const Quadrature rule = quadrature_of_degree(shape, 2 * degree);
    std::vector<double> products(static_cast<std::size_t>(size) * size);
    std::vector<Jet> modes;
    for (int point = 0; point < rule.size(); ++point) {
      evaluate_modes(shape, degree, rule.points[point], modes);
      for (int i = 0; i < size * size; ++i)
        products[i] += rule.weights[point] * modes[i / size].value * modes[i % size].value;
    }
    for (int i = 0; i < size * size; ++i) ASSERT_NEAR(products[i], i / size == i % size, 1e-13) << name_of(shape);
  }
}

TEST(PointElement, IsTheConstant) {
  const Tabulation table = lagrange_element(Shape::point, 3).tabulate(std::vector<Point>(1));
  EXPECT_EQ(table.values, std::vector{1.0});
  EXPECT_TRUE(table.derivatives.empty());
}

}  // namespace
}  // namespace lobatto::test
