#include "solvers/preconditioners/lanczos.h"

// clang-format off
#include <petscsys.h>
#include <petscblaslapack.h>
// clang-format on

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace lobatto {
namespace {

/// The largest eigenvalue of a symmetric tridiagonal matrix, in which `below[i]` couples rows i and i + 1. NaN if its
/// entries are not finite.
double largest_of_tridiagonal(std::vector<double> diagonal, std::vector<double> below) {
  PetscBLASInt size = static_cast<PetscBLASInt>(diagonal.size()), status = 0;
  LAPACKsteqr_("N", &size, diagonal.data(), below.data(), nullptr, &size, nullptr, &status);
  return status == 0 ? diagonal.back() : std::numeric_limits<double>::quiet_NaN();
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
  return largest_of_tridiagonal(std::move(diagonal), std::move(below));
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
