#include "solvers/amg/polynomial_smoother.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lobatto::amg {
namespace {

/// In Leja's order, each as far as can be from those before it, so that no run of steps amplifies round-off.
std::vector<double> roots_in_turn(Polynomial polynomial) {
  std::vector<double> roots(polynomial.degree);
  for (int k = 0; k < polynomial.degree; ++k)
    roots[k] = std::lerp(polynomial.lowest, 1.0, (1 + std::cos(std::numbers::pi * (k + 0.5) / polynomial.degree)) / 2);
  for (auto next = roots.begin() + 1; next != roots.end(); ++next) {
    const auto remoteness = [&](double root) {
      double product = 1;
      for (auto taken = roots.begin(); taken != next; ++taken) product *= std::abs(root - *taken);
      return product;
    };
    std::iter_swap(
        next, std::max_element(next, roots.end(), [&](double a, double b) { return remoteness(a) < remoteness(b); }));
  }
  return roots;
}

}  // namespace

PolynomialSmoother make_smoother(Mat matrix, Polynomial polynomial) {
  PolynomialSmoother smoother;
  for (const double root : roots_in_turn(polynomial)) smoother.weights.push_back(1 / root);
  petsc::for_each_row(matrix, [&](std::span<const double> values) {
    double sum = 0;
    for (const double value : values) sum += std::abs(value);
    if (values.size() == 1) sum *= smoother.weights[0];  // the first step then solves a Dirichlet row exactly
    smoother.diagonal.push_back(sum);
    smoother.inverse_diagonal.push_back(1 / sum);
  });
  return smoother;
}

}  // namespace lobatto::amg
