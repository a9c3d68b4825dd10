// Loops over blocks of vectors. They work on tiles, so that each number that is read serves several products.
#pragma once

#include "kernels/loops/vector.h"

namespace lobatto::kernels {

struct EigenLoop {
  static constexpr const char* header = "kernels/loops/eigen.h";
};

/// The dot product of each of some vectors with each of some others: sums are [left][right].
struct DotTile : EigenLoop {
  static constexpr int side = 4;
  static constexpr int sums = side * side;
  const double* left[side];
  const double* right[side];

  LOBATTO_HD void operator()(Index i, double* dots) const {
    LOBATTO_UNROLL
    for (int k = 0; k < sums; ++k) dots[k] += left[k / side][i] * right[k % side][i];
  }
};

/// Up to `width` linear combinations of the same vectors, none of which is an output.
struct CombinationTile : EigenLoop {
  static constexpr int width = 8;
  double* outputs[width];  ///< null where there are fewer
  const double* const* inputs;
  const double* coefficients;  ///< [input][width]
  int count;

  LOBATTO_HD void operator()(Index i) const {
    double sums[width] = {};
    LOBATTO_PARTLY_UNROLL
    for (int k = 0; k < count; ++k) {
      const double entry = inputs[k][i];
      LOBATTO_UNROLL
      for (int j = 0; j < width; ++j) sums[j] += coefficients[k * width + j] * entry;
    }
    LOBATTO_UNROLL
    for (int j = 0; j < width; ++j)
      if (outputs[j]) outputs[j][i] = sums[j];
  }
};

/// Turns K x into r = K x - value M x. The sums are the squares of r, of unit M x and of D x, and then x . D x.
struct EigenResidual : EigenLoop {
  static constexpr int sums = 4;
  double* stiff;
  const double* heavy;
  const double* x;
  const double* diagonal;
  double value;
  double unit;
  Index owned;

  LOBATTO_HD void operator()(Index i, double* totals) const {
    const double residual = stiff[i] - value * heavy[i];
    stiff[i] = residual;
    if (i >= owned) return;
    const double inertia = unit * heavy[i];
    const double force = diagonal[i] * x[i];
    totals[0] += residual * residual;
    totals[1] += inertia * inertia;
    totals[2] += force * force;
    totals[3] += force * x[i];
  }
};

/// Noise that gives each entry about the same energy.
struct BalancedNoise : EigenLoop {
  double* vector;
  const double* diagonal;
  Index first_key;

  LOBATTO_HD void operator()(Index i) const {
    vector[i] = noise(first_key + i) / (diagonal[i] > 0 ? sqrt(diagonal[i]) : 1);
  }
};

}  // namespace lobatto::kernels
