#pragma once

#include "backends/array.h"

namespace lobatto {

/// A Krylov method for A x = b, one iteration at a time. Everything is collective.
class KrylovIteration {
 public:
  KrylovIteration() = default;
  KrylovIteration(const KrylovIteration&) = delete;
  KrylovIteration& operator=(const KrylovIteration&) = delete;
  virtual ~KrylovIteration() = default;

  /// Forgets the search directions. `norm` is that of the residual to start from.
  virtual void restart(double norm) = 0;

  /// After restart(), r is the residual of x; both are then the method's until finish(). False if it has broken down.
  virtual bool iterate(Array<double>& x, Array<double>& r) = 0;

  /// Brings x up to date.
  virtual void finish(Array<double>& x) = 0;

  virtual double residual_norm() const = 0;
};

}  // namespace lobatto
