// Fields at arbitrary points are Chebyshev series on the cube [-1, 1]^dimension.
//
// A tensor cell is that cube. Any other is the cube with some sides collapsed, and its element's functions, and their
// derivatives too, are then polynomials of the element's degree along each of the cube's directions. So a Basis whose
// "points" are the series' terms, x fastest, takes a cell's nodes to the coefficients of the field's value and of each
// derivative, and nothing is ever divided by the distance to a collapsed side.
#pragma once

#include "basis/basis.h"
#include "kernels/points/cube.h"

namespace lobatto {

kernels::Cube cube_of(Shape shape);

/// Where a point of the reference cell lies in the cube.
Point to_cube(Shape shape, const Point& reference);

/// The rule of a term at arbitrary points.
Rule rule_without_points(Shape shape);

std::shared_ptr<const Basis> make_series_basis(const Element& element);

/// How many terms such a basis has along a direction.
int series_length(const Basis& series);

/// Its functions at Chebyshev points, enough of them to determine the product of any two.
Basis samples_for_products(const Basis& series);

/// From values at Chebyshev points to coefficients.
std::shared_ptr<const Basis> series_through(const Basis& samples);

/// [term][term]: from a series on the line to that of its derivative along the reference coordinate.
std::vector<double> series_derivatives(int length);

}  // namespace lobatto
