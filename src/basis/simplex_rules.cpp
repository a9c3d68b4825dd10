#include "basis/simplex_rules.h"

#include <basix/quadrature.h>
#include <basix/version.h>

#include <utility>

namespace lobatto {

std::optional<Quadrature> tabulated_rule(Shape shape, int degree) {
  const bool triangle = shape == Shape::triangle;
  if (degree > (triangle ? 30 : 15)) return std::nullopt;
  const auto cell = triangle ? basix::cell::type::triangle : basix::cell::type::tetrahedron;
  // Both have 4 points at degree 2 on the tetrahedron, but only the first is symmetric.
  const auto family =
      !triangle && degree == 2 ? basix::quadrature::type::zienkiewicz_taylor : basix::quadrature::type::xiao_gimbutas;
#if BASIX_VERSION_MAJOR == 0 && BASIX_VERSION_MINOR < 7
  auto [coordinates, weights] = basix::quadrature::make_quadrature(family, cell, degree);
#else
  auto [coordinates, weights] =
      basix::quadrature::make_quadrature<double>(family, cell, basix::polyset::type::standard, degree);
#endif
  Quadrature rule{std::vector<Point>(weights.size()), std::move(weights)};
  auto coordinate = coordinates.begin();
  for (Point& point : rule.points)
    for (int axis = 0; axis < dimension_of(shape); ++axis) point[axis] = *coordinate++;
  return rule;
}

}  // namespace lobatto
