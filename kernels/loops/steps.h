#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

/// How many entries have gone from one side of a range to the other.
struct Crossings {
  static constexpr const char* header = "kernels/loops/steps.h";
  static constexpr int sums = 1;
  const double* before;
  const double* after;
  double low;
  double high;

  LOBATTO_HD void operator()(Index i, double* count) const {
    count[0] += smaller(before[i], after[i]) < low && larger(before[i], after[i]) > high ? 1 : 0;
  }
};

}  // namespace lobatto::kernels
