#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

struct KrylovLoop {
  static constexpr const char* header = "kernels/loops/krylov.h";
};

/// x += step p and r -= step A p. Its sum is r . r.
struct ConjugateStep : KrylovLoop {
  static constexpr int sums = 1;
  double* x;
  double* r;
  const double* p;
  const double* product;
  double step;
  Index owned;

  LOBATTO_HD void operator()(Index i, double* square) const {
    x[i] += step * p[i];
    const double residual = r[i] - step * product[i];
    r[i] = residual;
    square[0] += i < owned ? residual * residual : 0;
  }
};

/// z . r and z . A p
struct TwoDots : KrylovLoop {
  static constexpr int sums = 2;
  const double* z;
  const double* r;
  const double* product;

  LOBATTO_HD void operator()(Index i, double* dots) const {
    dots[0] += z[i] * r[i];
    dots[1] += z[i] * product[i];
  }
};

/// How many of GMRES's vectors one pass takes. A short group repeats a vector, with no weight.
constexpr int group_size = 4;

/// The dot products of x with a group of vectors.
struct GroupDots : KrylovLoop {
  static constexpr int sums = group_size;
  const double* x;
  const double* group[group_size];

  LOBATTO_HD void operator()(Index i, double* dots) const {
    LOBATTO_UNROLL
    for (int k = 0; k < group_size; ++k) dots[k] += x[i] * group[k][i];
  }
};

/// Adds a weighted sum of a group of vectors to x.
struct AddGroup : KrylovLoop {
  double* x;
  const double* group[group_size];
  double weights[group_size];

  LOBATTO_HD void operator()(Index i) const {
    double sum = x[i];
    LOBATTO_UNROLL
    for (int k = 0; k < group_size; ++k) sum += weights[k] * group[k][i];
    x[i] = sum;
  }
};

/// The square of the norm of x times a diagonal, entry by entry.
struct WeightedSquare : KrylovLoop {
  static constexpr int sums = 1;
  const double* diagonal;
  const double* x;

  LOBATTO_HD void operator()(Index i, double* square) const { square[0] += diagonal[i] * x[i] * (diagonal[i] * x[i]); }
};

/// The 1-norm, which has no squares to overflow or underflow.
struct AbsoluteSum : KrylovLoop {
  static constexpr int sums = 1;
  const double* x;

  LOBATTO_HD void operator()(Index i, double* sum) const { sum[0] += x[i] < 0 ? -x[i] : x[i]; }
};

/// The sums of x - offset and of its square.
struct OffsetSums : KrylovLoop {
  static constexpr int sums = 2;
  const double* x;
  double offset;

  LOBATTO_HD void operator()(Index i, double* totals) const {
    totals[0] += x[i] - offset;
    totals[1] += (x[i] - offset) * (x[i] - offset);
  }
};

/// How many entries are positive, and the sum of their inverses.
struct HarmonicSums : KrylovLoop {
  static constexpr int sums = 2;
  const double* x;

  LOBATTO_HD void operator()(Index i, double* totals) const {
    totals[0] += x[i] > 0 ? 1 : 0;
    totals[1] += x[i] > 0 ? 1 / x[i] : 0;
  }
};

}  // namespace lobatto::kernels
