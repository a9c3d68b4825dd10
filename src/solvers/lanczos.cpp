#include "solvers/lanczos.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/loops/smoothing.h"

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

template <class Real>
double largest_eigenvalue(Operator<Real>& matrix, const Array<Real>& inverse_diagonal, int steps) {
  Dofs& dofs = matrix.test();
  Array<Real> current = dofs.noise<Real>();
  Array<Real> previous = dofs.zeros<Real>();
  Array<Real> product(dofs.device(), dofs.size());
  double norm = std::sqrt(dofs.sum(
      dofs.size(), kernels::LanczosStart<Real>{{}, current.data(), inverse_diagonal.data(), dofs.owned_size()})[0]);
  if (norm == 0) return 1;

  std::vector<double> diagonal;
  std::vector<double> below;
  double coupling = 0;  // to the previous vector, over that one's norm
  for (int step = 0; step < steps; ++step) {
    matrix.apply(current, product);
    diagonal.push_back(dofs.dot(current, product) / (norm * norm));
    const kernels::LanczosStep<Real> next{{},
                                          previous.data(),
                                          current.data(),
                                          product.data(),
                                          inverse_diagonal.data(),
                                          static_cast<Real>(1 / norm),
                                          static_cast<Real>(-diagonal.back() / norm),
                                          static_cast<Real>(-coupling),
                                          dofs.owned_size()};
    below.push_back(std::sqrt(dofs.sum(dofs.size(), next)[0]));
    if (!(below.back() > 1e-4 * diagonal.back())) break;  // a small problem's space is exhausted
    coupling = below.back() / norm;
    norm = below.back();
    current.swap(previous);
  }
  return largest_of_tridiagonal(diagonal, below);
}

template double largest_eigenvalue(Operator<double>&, const Array<double>&, int);
template double largest_eigenvalue(Operator<float>&, const Array<float>&, int);

}  // namespace lobatto
