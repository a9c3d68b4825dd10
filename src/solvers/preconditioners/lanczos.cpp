#include "solvers/preconditioners/lanczos.h"

#include <algorithm>
#include <cmath>

namespace lobatto {

// Of A D⁻¹, which is symmetric in the inner product of D⁻¹.
template <class Real>
double largest_eigenvalue(Operator<Real>& matrix, BlockInverse<Real>& inverse, int steps) {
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

template double largest_eigenvalue(Operator<double>&, BlockInverse<double>&, int);
template double largest_eigenvalue(Operator<float>&, BlockInverse<float>&, int);

}  // namespace lobatto
