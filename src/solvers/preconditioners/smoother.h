#pragma once

#include "backends/array.h"

namespace lobatto {

/// Damps the part of the error in A x = b that the next level of multigrid cannot see. Everything is collective. A
/// constructor starts compiling, and prepare() does the rest of the set-up. Smoothing may swap x's memory for other.
template <class Real>
class Smoother {
 public:
  Smoother() = default;
  Smoother(const Smoother&) = delete;
  Smoother& operator=(const Smoother&) = delete;
  virtual ~Smoother() = default;

  /// Throws BadDiagonal.
  virtual void prepare(int lanczos_steps) = 0;

  /// On the way down the cycle; x is not read.
  virtual void smooth_from_zero(const Array<Real>& b, Array<Real>& x) = 0;

  /// On the way up.
  virtual void smooth(const Array<Real>& b, Array<Real>& x) = 0;

  /// b - A x, until the next call of anything here.
  virtual const Array<Real>& residual(const Array<Real>& b, const Array<Real>& x) = 0;
};

}  // namespace lobatto
