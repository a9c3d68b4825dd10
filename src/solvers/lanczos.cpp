#include "solvers/lanczos.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace lobatto {
namespace {

// By bisection on whether bound I - T is positive definite. `below[i]` >= 0 couples rows i and i + 1.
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

}  // namespace

double largest_by_lanczos(double norm, int steps, const LanczosStep& step) {
  if (norm == 0) return 1;
  std::vector<double> diagonal;
  std::vector<double> below;
  double coupling = 0;
  for (int taken = 0; taken < steps; ++taken) {
    const LanczosRow row = step(norm, coupling);
    diagonal.push_back(row.diagonal);
    below.push_back(row.below);
    if (!(row.below > 1e-4 * row.diagonal)) break;  // a small problem's space is exhausted
    coupling = row.below / norm;
    norm = row.below;
  }
  return largest_of_tridiagonal(diagonal, below);
}

// Of A D⁻¹, which is symmetric in the inner product of D⁻¹.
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
  return largest_by_lanczos(measure(), steps, [&](double norm, double coupling) {
    matrix.apply(solved, product);
    const double diagonal = dofs.dot(solved, product) / (norm * norm);
    combine(-diagonal / norm, current, -coupling);
    combine(1 / norm, product, 1);
    current.swap(previous);
    return LanczosRow{diagonal, measure()};
  });
}

template double largest_eigenvalue(Operator<double>&, const PointInverse<double>&, int);
template double largest_eigenvalue(Operator<float>&, const PointInverse<float>&, int);

}  // namespace lobatto
