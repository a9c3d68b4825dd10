#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

struct SchwarzLoop {
  static constexpr const char* header = "kernels/loops/schwarz.h";
};

struct FillWithOnes : SchwarzLoop {
  double* vector;
  LOBATTO_HD void operator()(Index i) const { vector[i] = 1; }
};

/// root = sqrt(dividend / divisor)
template <class Real>
struct RootOfRatio : SchwarzLoop {
  Real* root;
  const Real* dividend;
  const double* divisor;

  LOBATTO_HD void operator()(Index i) const { root[i] = static_cast<Real>(sqrt(dividend[i] / divisor[i])); }
};

/// Lowers the scale where it stands above its neighbours' mean, as it does beside a fixed face or a stiffer cell. The
/// boxes know of neither, and would overshoot there about fourfold. `product` is A times the scale.
template <class Real>
struct DampPeaks : SchwarzLoop {
  Real* scale;
  const Real* product;
  const Real* inverse_diagonal;

  LOBATTO_HD void operator()(Index i) const {
    const double excess = inverse_diagonal[i] * product[i];
    if (excess > 0) scale[i] /= static_cast<Real>(sqrt(1 + 3 * excess / scale[i]));
  }
};

/// product = scale (b - product)
template <class Real>
struct ScaledResidual : SchwarzLoop {
  Real* product;
  const Real* b;
  const Real* scale;

  LOBATTO_HD void operator()(Index i) const { product[i] = scale[i] * (b[i] - product[i]); }
};

/// x += length scale correction
template <class Real>
struct ScaledStep : SchwarzLoop {
  Real* x;
  Real length;
  const Real* scale;
  const Real* correction;

  LOBATTO_HD void operator()(Index i) const { x[i] += length * scale[i] * correction[i]; }
};

}  // namespace lobatto::kernels
