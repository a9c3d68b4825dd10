#pragma once

#include <vector>

#include "base/point.h"
#include "basis/shape.h"

namespace lobatto {

/// Points of a reference cell with positive weights. On tensor cells x runs fastest.
struct Quadrature {
  std::vector<Point> points;
  std::vector<double> weights;

  int size() const { return static_cast<int>(weights.size()); }
};

/// The Gauss-Legendre rule on [0, 1], ascending and symmetric to the last bit that it can be.
Quadrature gauss_legendre(int count);

/// The Gauss-Lobatto rule on [0, 1], likewise; count >= 2.
Quadrature gauss_lobatto(int count);

/// The Gauss-Jacobi rule on [0, 1] for the weight (1 - x)^alpha, ascending.
Quadrature gauss_jacobi(int count, int alpha);

/// The rule with the fewest points that we know to integrate polynomials of this total degree exactly.
Quadrature quadrature_of_degree(Shape shape, int degree);

/// The rule that a case's `quadrature: count` stands for: `count` Gauss points a direction on tensor cells. On other
/// shapes it is exact for the mass matrix of a straight cell of degree count - 2, and for the stiffness matrix of one
/// of degree count - 1.
Quadrature quadrature_with(Shape shape, int count);

}  // namespace lobatto
