#include "basis/quadrature.h"

#include <gtest/gtest.h>

#include "basis/element.h"
#include "reference.h"

namespace lobatto::test {
namespace {

double worst_relative_error(Shape shape, const Quadrature& rule, int degree) {
  double worst = 0;
  for (const Exponents& exponents : exponents_up_to(shape, degree)) {
    double sum = 0;
    for (int i = 0; i < rule.size(); ++i) sum += rule.weights[i] * monomial(exponents, rule.points[i]);
    const double error = std::abs(sum / monomial_integral(shape, exponents) - 1);
    if (!(error <= worst)) worst = error;
  }
  return worst;
}

void expect_mirrored(const Quadrature& rule) {
  for (int i = 0, last = rule.size() - 1; i <= last; ++i) {
    EXPECT_EQ(rule.points[i][0], 1 - rule.points[last - i][0]);
    EXPECT_EQ(rule.weights[i], rule.weights[last - i]);
    EXPECT_TRUE(i == 0 || rule.points[i - 1][0] < rule.points[i][0]);
  }
}

TEST(LineRules, AreExactAscendingAndSymmetric) {
  for (int count = 1; count <= 40; ++count) {
    SCOPED_TRACE(count);
    const Quadrature gauss = gauss_legendre(count);
    const Quadrature lobatto = gauss_lobatto(count + 1);
    ASSERT_EQ(gauss.size(), count);
    ASSERT_EQ(lobatto.size(), count + 1);
    EXPECT_EQ(lobatto.points[0][0], 0);
    for (const Quadrature& rule : {gauss, lobatto}) {
      EXPECT_LT(worst_relative_error(Shape::line, rule, 2 * count - 1), 1e-14);
      expect_mirrored(rule);
    }
  }
}

TEST(Quadrature, OfAPointIsThePoint) { EXPECT_EQ(quadrature_with(Shape::point, 5).weights, std::vector{1.0}); }

TEST(Quadrature, IsEconomicalOnSimplices) {
  const std::vector<int> triangle{3, 6, 12, 16, 25, 33, 42};
  const std::vector<int> tetrahedron{4, 11, 23, 44, 74, 122, 177};
  for (int degree = 1; degree <= 7; ++degree) {
    EXPECT_LE(quadrature_with(Shape::triangle, degree + 2).size(), triangle[degree - 1]);
    EXPECT_LE(quadrature_with(Shape::tetrahedron, degree + 2).size(), tetrahedron[degree - 1]);
  }
}

class CellRule : public testing::TestWithParam<Shape> {};
INSTANTIATE_TEST_SUITE_P(, CellRule, testing::ValuesIn(cell_shapes), shape_name);

TEST_P(CellRule, IsExactPositiveAndInside) {
  const Shape shape = GetParam();
  for (int degree = 0; degree <= (dimension_of(shape) == 3 ? 18 : 33); ++degree) {
    SCOPED_TRACE(degree);
    const Quadrature rule = quadrature_of_degree(shape, degree);
    EXPECT_LT(worst_relative_error(shape, rule, degree), 2e-14);
    for (int i = 0; i < rule.size(); ++i) {
      ASSERT_GT(rule.weights[i], 0);
      ASSERT_GT(depth(shape, rule.points[i]), 0);
    }
  }
}

struct Energies {
  double mass = 0;
  double stiffness = 0;
};

/// Of a function that has something of every basis function.
Energies energies(const Element& element, const Quadrature& rule) {
  const Tabulation table = element.tabulate(rule.points);
  const auto integral_of_squares = [&](const std::vector<double>& rows) {
    double integral = 0;
    for (std::size_t row = 0; row < rows.size() / element.size(); ++row) {
      double value = 0;
      for (int node = 0; node < element.size(); ++node)
        value += std::sin(1.0 + node * node) * rows[row * element.size() + node];
      integral += rule.weights[row % rule.size()] * value * value;
    }
    return integral;
  };
  return {integral_of_squares(table.values), integral_of_squares(table.derivatives)};
}

// An exact stiffness matrix cannot be singular on more than the constants.
TEST_P(CellRule, WithACountIsExactForMassAndStiffness) {
  const Shape shape = GetParam();
  for (int degree = 1; degree <= 6; ++degree) {
    SCOPED_TRACE(degree);
    const Element& element = lagrange_element(shape, degree);
    const Energies exact = energies(element, quadrature_of_degree(shape, 2 * degree + 5));
    EXPECT_NEAR(energies(element, quadrature_with(shape, degree + 1)).stiffness / exact.stiffness, 1, 1e-13);
    EXPECT_NEAR(energies(element, quadrature_with(shape, degree + 2)).mass / exact.mass, 1, 1e-13);
  }
}

/// The integrals of each basis function's physical gradient, which the patch test sums, on a pyramid with these
/// corners.
std::vector<Point> gradient_integrals(const std::vector<Point>& corners, int degree, const Quadrature& rule) {
  const Element& element = lagrange_element(Shape::pyramid, degree);
  const std::vector<double> slopes = element.tabulate(rule.points).derivatives;
  const std::vector<double> map = lagrange_element(Shape::pyramid, 1).tabulate(rule.points).derivatives;
  std::vector<Point> integrals(element.size());
  for (int point = 0; point < rule.size(); ++point) {
    std::array<Point, 3> tangents{};
    for (int entry = 0; entry < 9; ++entry)
      for (int corner = 0; corner < 5; ++corner)
        tangents[entry / 3][entry % 3] +=
            map[(entry / 3 * rule.size() + point) * 5 + corner] * corners[corner][entry % 3];
    for (int entry = 0; entry < 9; ++entry) {
      const int axis = entry / 3;
      const int i = entry % 3;
      const Point& u = tangents[(axis + 1) % 3];
      const Point& v = tangents[(axis + 2) % 3];
      const double cofactor = u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3];
      for (int node = 0; node < element.size(); ++node)
        integrals[node][i] +=
            rule.weights[point] * cofactor * slopes[(axis * rule.size() + point) * element.size() + node];
    }
  }
  return integrals;
}

TEST(Quadrature, PassesThePatchTestOnAPyramidWithATwistedBase) {
  // The base is z = 0.4 x y over the unit square, which takes 0.4 / 4 from the cube's 1 under this apex.
  const std::vector<Point> corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0.4}, {0.5, 0.5, 1}};
  const std::vector<Point> linear = gradient_integrals(corners, 1, quadrature_with(Shape::pyramid, 2));
  double volume = 0;  // as the integral of dx/dx
  for (int corner = 0; corner < 5; ++corner) volume += corners[corner][0] * linear[corner][0];
  EXPECT_NEAR(volume, 0.9 / 3, 1e-15);

  for (int degree = 1; degree <= 4; ++degree) {
    const auto integrals = gradient_integrals(corners, degree, quadrature_with(Shape::pyramid, degree + 1));
    const auto exact = gradient_integrals(corners, degree, quadrature_with(Shape::pyramid, 9));
    for (std::size_t entry = 0; entry < 3 * exact.size(); ++entry)
      EXPECT_NEAR(integrals[entry / 3][entry % 3], exact[entry / 3][entry % 3], 1e-14);
  }
}

}  // namespace
}  // namespace lobatto::test
