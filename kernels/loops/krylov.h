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

/// z . r and z . A p, for z = factor `unscaled`.
template <class Real>
struct TwoDots : KrylovLoop {
  static constexpr int sums = 2;
  double factor;
  const Real* unscaled;
  const double* r;
  const double* product;

  LOBATTO_HD void operator()(Index i, double* dots) const {
    const double z = factor * unscaled[i];
    dots[0] += z * r[i];
    dots[1] += z * product[i];
  }
};

/// p = z + beta p, for that z. With a beta of 0, p may hold anything.
template <class Real>
struct NextDirection : KrylovLoop {
  double* p;
  double factor;
  const Real* unscaled;
  double beta;

  LOBATTO_HD void operator()(Index i) const { p[i] = factor * unscaled[i] + (beta == 0 ? 0 : beta * p[i]); }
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

template <class To, class From>
LOBATTO_HD void copy_bits(To& to, From from) {
#ifdef __CUDACC_RTC__
  memcpy(&to, &from, sizeof to);
#else
  __builtin_memcpy(&to, &from, sizeof to);
#endif
}

/// A double's leading 16 bits have its whole range, and four binary places.
inline constexpr int trailing_bits = 48;

LOBATTO_HD unsigned short leading_bits_of(double number) {
  unsigned long long bits = 0;
  copy_bits(bits, number);
  return static_cast<unsigned short>((bits + (1ULL << (trailing_bits - 1))) >> trailing_bits);
}

LOBATTO_HD double from_leading_bits(unsigned short leading) {
  double number = 0;
  copy_bits(number, static_cast<unsigned long long>(leading) << trailing_bits);
  return number;
}

/// Keeps the entries' leading bits. Its sums: how many entries are positive, their inverses, and the sizes of all.
struct SummariseDiagonal : KrylovLoop {
  static constexpr int sums = 3;
  unsigned short* leading_bits;
  const double* x;

  LOBATTO_HD void operator()(Index i, double* totals) const {
    leading_bits[i] = leading_bits_of(x[i]);
    totals[0] += x[i] > 0 ? 1 : 0;
    totals[1] += x[i] > 0 ? 1 / x[i] : 0;
    totals[2] += x[i] < 0 ? -x[i] : x[i];
  }
};

/// The square of the norm of x times such a diagonal, entry by entry.
struct WeightedSquare : KrylovLoop {
  static constexpr int sums = 1;
  const unsigned short* leading_bits;
  const double* x;

  LOBATTO_HD void operator()(Index i, double* square) const {
    const double product = from_leading_bits(leading_bits[i]) * x[i];
    square[0] += product * product;
  }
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

}  // namespace lobatto::kernels
