// The Nédélec elements against Basix's, and against their own unknowns.
#include <basix/finite-element.h>
#include <basix/version.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "basis/nedelec.h"

namespace lobatto::test {
namespace {

/// A field's values and curl at points, as NedelecElement::tabulate orders them.
using SlotValues = std::vector<double>;

auto basix_element(Shape shape, int degree) {
  const auto cell = is_tensor(shape) ? basix::cell::type::hexahedron : basix::cell::type::tetrahedron;
  using namespace basix::element;
#if BASIX_VERSION_MAJOR == 0 && BASIX_VERSION_MINOR < 7
  return basix::create_element(family::N1E, cell, degree, lagrange_variant::legendre, false);
#else
  return basix::create_element<double>(family::N1E, cell, degree, lagrange_variant::legendre, dpc_variant::unset,
                                       false);
#endif
}

/// A random sum of the functions of Basix's element.
class BasixField {
 public:
  BasixField(Shape shape, int degree) : element_(basix_element(shape, degree)) {
    std::mt19937 random(degree);
    for (int i = 0; i < element_.dim(); ++i) weights_.push_back(std::uniform_real_distribution(-1.0, 1.0)(random));
  }

  int size() const { return element_.dim(); }

  SlotValues operator()(const std::vector<Point>& points) const {
    const std::size_t count = points.size();
    const auto table = element_.tabulate(1, std::span(points[0].data(), 3 * count), {count, 3}).first;
    SlotValues slots(6 * count);
    for (std::size_t point = 0; point < count; ++point) {
      const auto sum = [&](int derivative, int component) {
        double total = 0;
        for (int i = 0; i < size(); ++i)
          total += weights_[i] * table[((derivative * count + point) * size() + i) * 3 + component];
        return total;
      };
      for (int d = 0; d < 3; ++d) {
        slots[d * count + point] = sum(0, d);
        slots[(3 + d) * count + point] = sum(1 + (d + 1) % 3, (d + 2) % 3) - sum(1 + (d + 2) % 3, (d + 1) % 3);
      }
    }
    return slots;
  }

 private:
  decltype(basix_element({}, 1)) element_;
  std::vector<double> weights_;
};

std::vector<double> integrals_of(const BasixField& field, const NedelecElement& element) {
  std::vector<double> integrals;
  for (int segment = 0; segment < std::ssize(element.segments()); ++segment) {
    const Circulation sum = element.circulation(segment);
    const SlotValues values = field(sum.points);
    double& integral = integrals.emplace_back();
    for (std::size_t i = 0; i < 3 * sum.points.size(); ++i)
      integral += values[i] * sum.tangents[i % sum.points.size()][i / sum.points.size()];
  }
  return integrals;
}

TEST(NedelecElement, ReproducesAnyFieldOfBasixFromItsIntegrals) {
  const std::vector<Point> points{{0.1, 0.2, 0.3}, {0.7, 0.05, 0.2}, {0, 0.5, 0.5}, {0, 0, 0}};
  for (const Shape shape : {Shape::tetrahedron, Shape::hexahedron})
    for (int degree = 1; degree <= (is_tensor(shape) ? 3 : 5); ++degree) {
      SCOPED_TRACE(std::string(name_of(shape)) + std::to_string(degree));
      const NedelecElement& element = nedelec_element(shape, degree);
      const BasixField field(shape, degree);
      ASSERT_EQ(element.size(), field.size());
      const std::vector<double> integrals = integrals_of(field, element);
      for (int i = 0; i < std::ssize(element.pairs()); ++i)
        EXPECT_NEAR(integrals[element.size() + i], integrals[element.pairs()[i] + 1] - integrals[element.pairs()[i]],
                    1e-11);

      const SlotValues expected = field(points);
      const std::vector<double> table = element.tabulate(points, {true, true});
      for (std::size_t row = 0; row < expected.size(); ++row) {
        double sum = 0;
        for (int i = 0; i < element.size(); ++i) sum += table[row * element.size() + i] * integrals[i];
        EXPECT_NEAR(sum, expected[row], 1e-10 * (1 + std::abs(expected[row])));
      }
    }
}

}  // namespace
}  // namespace lobatto::test
