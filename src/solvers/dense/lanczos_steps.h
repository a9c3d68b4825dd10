#pragma once

#include <functional>

namespace lobatto {

/// A row of Lanczos's tridiagonal matrix. The vectors are not normalised, so `below` is the norm of the next one.
struct LanczosRow {
  double diagonal = 0;
  double below = 0;
};

/// Makes the next vector, given the current one's norm, and its coupling to the previous one over that one's norm.
using LanczosStep = std::function<LanczosRow(double norm, double coupling)>;

/// An estimate, from below, of the largest eigenvalue, starting from a vector of this `norm`; 1 if that is 0.
double largest_by_lanczos(double norm, int steps, const LanczosStep& step);

}  // namespace lobatto
