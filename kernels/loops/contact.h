#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

/// Shrinks the differences between the sides of each node of a joint: x = keep x + pull (the sum over the sides).
struct CloseJumps {
  static constexpr const char* header = "kernels/loops/contact.h";
  double* x;
  const int* first_sides;
  const int* sides;
  const double* weights;  ///< [node][keep, pull]

  LOBATTO_HD void operator()(Index i) const {
    double sum = 0;
    for (int k = first_sides[i]; k < first_sides[i + 1]; ++k) sum += x[sides[k]];
    for (int k = first_sides[i]; k < first_sides[i + 1]; ++k)
      x[sides[k]] = weights[2 * i] * x[sides[k]] + weights[2 * i + 1] * sum;
  }
};

}  // namespace lobatto::kernels
