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

/// A Lanczos step for D⁻¹ A, on vectors that are not normalised: previous = a D⁻¹ product + b current + c previous.
/// Its sum is the square of the new vector's D-norm.
template <class Real>
struct LanczosStep : SmoothingLoop {
  static constexpr int sums = 1;
  Real* previous;
  const Real* current;
  const Real* product;
  const Real* inverse_diagonal;
  Real a;
  Real b;
  Real c;
  Index owned;

  LOBATTO_HD void operator()(Index i, double* square) const {
    const Real next = a * inverse_diagonal[i] * product[i] + b * current[i] + c * previous[i];
    previous[i] = next;
    if (i < owned && inverse_diagonal[i] != 0) square[0] += next / inverse_diagonal[i] * next;
  }
};

/// Weighs noise so that each entry has the same share of the D-norm, whose square is the sum.
template <class Real>
struct LanczosStart : SmoothingLoop {
  static constexpr int sums = 1;
  Real* noise;
  const Real* inverse_diagonal;
  Index owned;

  LOBATTO_HD void operator()(Index i, double* square) const {
    if (i < owned) square[0] += noise[i] * noise[i];
    noise[i] *= static_cast<Real>(sqrt(static_cast<double>(inverse_diagonal[i])));
  }
};

}  // namespace lobatto::kernels
