#include "solvers/amg/polynomial_smoother.h"

#include <cmath>
#include <numbers>

namespace lobatto::amg {

PolynomialSmoother make_smoother(Mat matrix, Polynomial polynomial) {
  PolynomialSmoother smoother;
  for (int k = 0; k < polynomial.degree; ++k) {
    const double root = std::cos(std::numbers::pi * (k + 0.5) / polynomial.degree);
    smoother.weights.push_back(1 / std::lerp(polynomial.lowest, 1.0, (1 + root) / 2));
  }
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
