#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

struct SmoothingLoop {
  static constexpr const char* header = "kernels/loops/smoothing.h";
};

/// Its sum counts the entries that are not positive and finite.
template <class Real>
struct Invert : SmoothingLoop {
  static constexpr int sums = 1;
  Real* inverse;
  const double* diagonal;

  LOBATTO_HD void operator()(Index i, double* faults) const {
    inverse[i] = static_cast<Real>(1 / diagonal[i]);
    faults[0] += inverse[i] > 0 && inverse[i] - inverse[i] == 0 ? 0 : 1;
  }
};

/// x = factor D⁻¹ b
template <class Real>
struct Precondition : SmoothingLoop {
  Real* x;
  Real factor;
  const Real* inverse_diagonal;
  const Real* b;

  LOBATTO_HD void operator()(Index i) const { x[i] = factor * inverse_diagonal[i] * b[i]; }
};

/// next = x + momentum (x - previous) + step D⁻¹ (b - A x), written over `previous`, which may be taken as 0 unread.
template <class Real, bool reads_previous>
struct ChebyshevStep : SmoothingLoop {
  Real* previous;
  const Real* x;
  const Real* product;
  const Real* b;
  const Real* inverse_diagonal;
  Real momentum;
  Real step;

  LOBATTO_HD void operator()(Index i) const {
    const Real change = reads_previous ? x[i] - previous[i] : x[i];
    previous[i] = x[i] + momentum * change + step * inverse_diagonal[i] * (b[i] - product[i]);
  }
};

}  // namespace lobatto::kernels
