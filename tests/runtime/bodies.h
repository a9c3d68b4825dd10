// Loop bodies for the tests. They are not embedded, so compilers read this file where it lies.
#pragma once

#include "kernels/base.h"

namespace lobatto::test {

struct Body {
#ifndef LOBATTO_GPU
  static constexpr const char* header = LOBATTO_TEST_BODIES;
#endif
};

/// x = factor x + i
template <class Real>
struct ScaleAndCount : Body {
  Real* x;
  Real factor;
  LOBATTO_HD void operator()(kernels::Index i) const { x[i] = factor * x[i] + static_cast<Real>(i); }
};

/// The sums of 1, x and x squared.
struct Moments : Body {
  static constexpr int sums = 3;
  const double* x;
  LOBATTO_HD void operator()(kernels::Index i, double* totals) const {
    totals[0] += 1;
    totals[1] += x[i];
    totals[2] += x[i] * x[i];
  }
};

}  // namespace lobatto::test
