#include "solvers/dense/lanczos_steps.h"

// clang-format off
#include <petscsys.h>
#include <petscblaslapack.h>
// clang-format on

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

}  // namespace lobatto
