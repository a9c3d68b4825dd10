#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

constexpr int symmetric_size(int dim) { return dim * (dim + 1) / 2; }

/// Where entry (row, column) is in a symmetric matrix stored by the rows of its upper triangle.
constexpr int symmetric_index(int dim, int row, int column) {
  const int upper = smaller(row, column);
  return upper * dim - upper * (upper + 1) / 2 + larger(row, column);
}

template <class T>
struct Vector3 {
  T at[3];

  LOBATTO_HD T& operator[](int i) { return at[i]; }
  LOBATTO_HD const T& operator[](int i) const { return at[i]; }
};

template <class T>
LOBATTO_HD T dot(const Vector3<T>& a, const Vector3<T>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

template <class T>
LOBATTO_HD Vector3<T> cross(const Vector3<T>& a, const Vector3<T>& b) {
  return {{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]}};
}

template <class T>
LOBATTO_HD Vector3<T> operator*(T factor, const Vector3<T>& a) {
  return {{factor * a[0], factor * a[1], factor * a[2]}};
}

// These two are for normal, finite numbers, and good to about an ulp. NVIDIA's own functions spend three times as long
// on the other cases.

template <class T>
LOBATTO_HD T reciprocal(T x) {
#ifdef __CUDACC_RTC__
  T guess;
  if constexpr (sizeof(T) == sizeof(double)) {
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    const T error = fma(-x, guess, 1.0);
    guess = fma(guess, fma(error, error, error), guess);
  } else {
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(x));
  }
  return guess;
#else
  return T(1) / x;
#endif
}

template <class T>
LOBATTO_HD T reciprocal_root(T x) {
#ifdef __CUDACC_RTC__
  T guess;
  if constexpr (sizeof(T) == sizeof(double)) {
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    const T error = fma(-x * guess, guess, 1.0);
    guess = fma(guess * error, fma(error, 0.375, 0.5), guess);
  } else {
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(x));
  }
  return guess;
#else
  return T(1) / static_cast<T>(sqrt(x));
#endif
}

}  // namespace lobatto::kernels
