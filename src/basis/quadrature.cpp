#include "basis/quadrature.h"

#include <algorithm>

#include "basis/simplex_rules.h"

namespace lobatto {
namespace {

int gauss_count(int degree) { return degree / 2 + 1; }

enum class Sweep { straight, to_apex };

/// `base` at each height of `line`, which runs along `axis`.
Quadrature swept(const Quadrature& base, const Quadrature& line, int axis, Sweep sweep) {
  Quadrature rule;
  for (int level = 0; level < line.size(); ++level) {
    const double height = line.points[level][0];
    const double scale = sweep == Sweep::to_apex ? 1 - height : 1;
    for (int i = 0; i < base.size(); ++i) {
      Point point{scale * base.points[i][0], scale * base.points[i][1], 0};
      point[axis] = height;
      rule.points.push_back(point);
      rule.weights.push_back(base.weights[i] * line.weights[level]);
    }
  }
  return rule;
}

Quadrature extruded(Shape base, int degree) {
  return swept(quadrature_of_degree(base, degree), gauss_legendre(gauss_count(degree)), dimension_of(base),
               Sweep::straight);
}

/// The cone over `base`. The Jacobi weight takes up the shrinking of the sections.
Quadrature collapsed(Shape base, int degree) {
  const int axis = dimension_of(base);
  return swept(quadrature_of_degree(base, degree), gauss_jacobi(gauss_count(degree), axis), axis, Sweep::to_apex);
}

Quadrature simplex_rule(Shape shape, Shape base, int degree) {
  const Quadrature product = collapsed(base, degree);
  const std::optional<Quadrature> tabulated = tabulated_rule(shape, degree);
  return tabulated && tabulated->size() <= product.size() ? *tabulated : product;
}

}  // namespace

Quadrature quadrature_of_degree(Shape shape, int degree) {
  degree = std::max(degree, 1);
  switch (shape) {
    case Shape::point: break;
    case Shape::line: return extruded(Shape::point, degree);
    case Shape::quadrilateral: return extruded(Shape::line, degree);
    case Shape::hexahedron: return extruded(Shape::quadrilateral, degree);
    case Shape::prism: return extruded(Shape::triangle, degree);
    case Shape::triangle: return simplex_rule(shape, Shape::line, degree);
    case Shape::tetrahedron: return simplex_rule(shape, Shape::triangle, degree);
    case Shape::pyramid: return collapsed(Shape::quadrilateral, degree);
  }
  return {{Point{}}, {1.0}};
}

Quadrature quadrature_with(Shape shape, int count) {
  // Only on a simplex does a derivative lower the degree along every direction.
  const bool simplex = shape == Shape::triangle || shape == Shape::tetrahedron;
  return quadrature_of_degree(shape, simplex ? 2 * count - 4 : 2 * count - 2);
}

}  // namespace lobatto
