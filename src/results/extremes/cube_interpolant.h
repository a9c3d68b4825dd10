#pragma once

#include <span>
#include <vector>

#include "base/point.h"
#include "basis/shape.h"

namespace lobatto {

/// Maps a point of the cube [0, 1]^dimension to the reference cell, which is that cube with some sides collapsed.
Point from_cube(Shape shape, const Point& in_cube);

/// A polynomial with several components and the same degree along each direction of the cube [0, 1]^dimension. An
/// element's functions and their derivatives are such polynomials on every shape; see basis/series.h.
class CubeInterpolant {
 public:
  CubeInterpolant(int dimension, int degree, int components);

  int degree() const { return static_cast<int>(knots_.size()) - 1; }
  /// The Gauss points, with x fastest.
  const std::vector<Point>& points() const { return points_; }

  /// Interpolates `values`, which is [point][component] at points().
  void fit(std::span<const double> values);

  /// [component], valid until the next call.
  std::span<const double> operator()(const Point& at);

  /// The Bernstein coefficients on `pieces` equal pieces along each direction, as [control point][component]. They form
  /// a uniform lattice of pieces * degree + 1 points along each direction. Every value of the polynomial is a convex
  /// combination of them, and they approach its values as 1 / pieces^2. Valid until the next call.
  std::span<const double> control_net(int pieces);

 private:
  const std::vector<double>& to_net(int pieces);

  int dimension_;
  std::size_t components_;
  std::vector<double> knots_;    ///< along one direction
  std::vector<double> factors_;  ///< the barycentric weights of the knots
  std::vector<Point> points_;
  std::vector<std::vector<double>> net_matrices_;  ///< [pieces][control point][knot], made on first use
  std::vector<double> level_;  ///< [component]: an offset, subtracted from `values_` to keep their digits
  std::vector<double> values_;
  std::vector<double> weights_, result_, net_, scratch_;
};

}  // namespace lobatto
