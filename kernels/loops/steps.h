#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

struct StepLoop {
  static constexpr const char* header = "kernels/loops/steps.h";
};

/// How many entries have gone from one side of a range to the other.
struct Crossings : StepLoop {
  static constexpr int sums = 1;
  const double* before;
  const double* after;
  double low;
  double high;

  LOBATTO_HD void operator()(Index i, double* count) const {
    count[0] += smaller(before[i], after[i]) < low && larger(before[i], after[i]) > high ? 1 : 0;
  }
};

/// Stops at `barrier` the entries that have passed it.
struct StopAt : StepLoop {
  const double* before;
  double* after;
  double barrier;

  LOBATTO_HD void operator()(Index i) const {
    if (smaller(before[i], after[i]) < barrier && larger(before[i], after[i]) > barrier) after[i] = barrier;
  }
};

/// Stops at the nearer end of a range the entries that have entered it, or passed over it.
struct StopOnEntry : StepLoop {
  const double* before;
  double* after;
  double low;
  double high;

  LOBATTO_HD void operator()(Index i) const {
    if (before[i] < low && after[i] > low) after[i] = low;
    if (before[i] > high && after[i] < high) after[i] = high;
  }
};

/// y = x / (1 + stiffening)
struct Soften : StepLoop {
  double* y;
  const double* x;
  const double* stiffening;

  LOBATTO_HD void operator()(Index i) const { y[i] = x[i] / (1 + stiffening[i]); }
};

/// y = s y + s (1 - s) x, where s = 1 / (1 + stiffening).
struct SoftenAndFill : StepLoop {
  double* y;
  const double* x;
  const double* stiffening;

  LOBATTO_HD void operator()(Index i) const {
    const double s = 1 / (1 + stiffening[i]);
    y[i] = s * (y[i] + (1 - s) * x[i]);
  }
};

/// The sums of the magnitudes of factor (x - offset), and of their eighth powers.
struct PowerSums : StepLoop {
  static constexpr int sums = 2;
  const double* x;
  double offset;
  double factor;

  LOBATTO_HD void operator()(Index i, double* sum) const {
    const double entry = factor * (x[i] - offset);
    const double fourth = entry * entry * (entry * entry);
    sum[0] += fabs(entry);
    sum[1] += fourth * fourth;
  }
};

struct CountBelow : StepLoop {
  static constexpr int sums = 1;
  const double* x;
  double bound;

  LOBATTO_HD void operator()(Index i, double* count) const { count[0] += x[i] < bound ? 1 : 0; }
};

struct RaiseTo : StepLoop {
  double* x;
  double least;

  LOBATTO_HD void operator()(Index i) const { x[i] = larger(x[i], least); }
};

}  // namespace lobatto::kernels
