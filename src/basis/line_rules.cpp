#include <cmath>
#include <numbers>
#include <stdexcept>

#include "basis/jacobi.h"
#include "basis/quadrature.h"

namespace lobatto {
namespace {

using Wide = long double;  // so that the rules are right to the last bit of a double

Wide jacobi(int degree, int alpha, int beta, Wide x) {
  JacobiSequence<Wide> sequence(alpha, beta, x);
  for (int n = 0; n < degree; ++n) sequence.advance();
  return sequence.value();
}

Wide jacobi_slope(int degree, int alpha, int beta, Wide x) {
  return (degree + alpha + beta + 1) * jacobi(degree - 1, alpha + 1, beta + 1, x) / 2;
}

/// Ascending. Newton's method with the roots already found divided out.
std::vector<Wide> jacobi_roots(int degree, int alpha, int beta) {
  std::vector<Wide> roots;
  for (int k = 0; k < degree; ++k) {
    Wide x = -std::cos(std::numbers::pi * (k + 0.5) / degree);
    if (k > 0) x = (x + roots.back()) / 2;
    for (int iteration = 0; iteration < 100; ++iteration) {
      Wide poles = 0;
      for (const Wide root : roots) poles += 1 / (x - root);
      const Wide value = jacobi(degree, alpha, beta, x);
      const Wide step = value / (jacobi_slope(degree, alpha, beta, x) - value * poles);
      x -= step;
      if (std::abs(step) < 1e-15) break;
    }
    roots.push_back(x);
  }
  return roots;
}

/// `x` is on [-1, 1], and `weight` already for [0, 1].
void append(Quadrature& rule, Wide x, Wide weight) {
  rule.points.push_back({static_cast<double>((1 + x) / 2), 0, 0});
  rule.weights.push_back(static_cast<double>(weight));
}

/// The lower half mirrors the upper, since 1 - x is exact for x >= 1/2.
Quadrature symmetrised(Quadrature rule) {
  const int last = rule.size() - 1;
  for (int i = 0; 2 * i <= last; ++i) {
    rule.points[i][0] = 2 * i == last ? 0.5 : 1 - rule.points[last - i][0];
    rule.weights[i] = rule.weights[last - i];
  }
  return rule;
}

}  // namespace

Quadrature gauss_jacobi(int count, int alpha) {
  if (count < 1) throw std::logic_error("a Gauss rule needs a point");
  Quadrature rule;
  for (const Wide x : jacobi_roots(count, alpha, 0)) {
    const Wide slope = jacobi_slope(count, alpha, 0, x);
    append(rule, x, 1 / ((1 - x * x) * slope * slope));
  }
  return rule;
}

Quadrature gauss_legendre(int count) { return symmetrised(gauss_jacobi(count, 0)); }

Quadrature gauss_lobatto(int count) {
  if (count < 2) throw std::logic_error("a Gauss-Lobatto rule needs two points");
  std::vector<Wide> points = jacobi_roots(count - 2, 1, 1);
  points.insert(points.begin(), -1);
  points.push_back(1);
  Quadrature rule;
  for (const Wide x : points) {
    const Wide legendre = jacobi(count - 1, 0, 0, x);
    append(rule, x, 1 / (legendre * legendre * count * (count - 1)));
  }
  return symmetrised(rule);
}

}  // namespace lobatto
