#include "solvers/lanczos.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace lobatto {

// By bisection on whether bound I - T is positive definite.
double largest_of_tridiagonal(const std::vector<double>& diagonal, const std::vector<double>& below) {
  const auto is_above_all = [&](double bound) {
    double pivot = 1;
    for (std::size_t i = 0; i < diagonal.size() && pivot > 0; ++i)
      pivot = bound - diagonal[i] - (i > 0 ? below[i - 1] * below[i - 1] / pivot : 0);
    return pivot > 0;
  };
  double low = *std::max_element(diagonal.begin(), diagonal.end());
  double high = low + 2 * *std::max_element(below.begin(), below.end());
  for (int halving = 0; halving < 40; ++halving) (is_above_all((low + high) / 2) ? high : low) = (low + high) / 2;
  return high;
}

// Lanczos's method for A D⁻¹, which is symmetric in the inner product of D⁻¹. The vectors are not normalised.
template <class Real>
double largest_eigenvalue(Operator<Real>& matrix, const PointInverse<Real>& inverse, int steps) {
  Dofs& dofs = matrix.test();
  Array<Real> current = inverse.noise();
  Array<Real> previous = dofs.zeros<Real>();
  Array<Real> solved(dofs.device(), dofs.size());
  Array<Real> product(dofs.device(), dofs.size());
  const auto measure = [&] {
    inverse.apply(1, current, solved);
    return std::sqrt(std::max(0.0, dofs.dot(current, solved)));
  };
  const auto combine = [&](double a, const Array<Real>& x, double b) {
    dofs.device().for_each(
        dofs.size(), kernels::Combine<Real>{{}, static_cast<Real>(a), x.data(), static_cast<Real>(b), previous.data()});
  };
  double norm = measure();
  if (norm == 0) return 1;

  std::vector<double> diagonal;
  std::vector<double> below;
  double coupling = 0;  // to the previous vector, over that one's norm
  for (int step = 0; step < steps; ++step) {
    matrix.apply(solved, product);
    diagonal.push_back(dofs.dot(solved, product) / (norm * norm));
    combine(-diagonal.back() / norm, current, -coupling);
    combine(1 / norm, product, 1);
    current.swap(previous);
    below.push_back(measure());
    if (!(below.back() > 1e-4 * diagonal.back())) break;  // a small problem's space is exhausted
    coupling = below.back() / norm;
    norm = below.back();
  }
  return largest_of_tridiagonal(diagonal, below);
}

template double largest_eigenvalue(Operator<double>&, const PointInverse<double>&, int);
template double largest_eigenvalue(Operator<float>&, const PointInverse<float>&, int);

}  // namespace lobatto
