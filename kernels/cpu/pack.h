#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

/// One number for each of `lanes` cells, in a SIMD register of whichever instruction set the compiler targets.
template <class Real, int lanes>
struct alignas(lanes * sizeof(Real)) Pack {
  using Register [[gnu::vector_size(lanes * sizeof(Real))]] = Real;
  Register lane;

  Pack() = default;
  LOBATTO_HD Pack(Real value) : lane(value - Register{}) {}  // NOLINT(google-explicit-constructor): it is a number

  static LOBATTO_HD Pack of(Register values) {
    Pack pack;
    pack.lane = values;
    return pack;
  }

  friend LOBATTO_HD Pack operator+(Pack a, Pack b) { return of(a.lane + b.lane); }
  friend LOBATTO_HD Pack operator-(Pack a, Pack b) { return of(a.lane - b.lane); }
  friend LOBATTO_HD Pack operator*(Pack a, Pack b) { return of(a.lane * b.lane); }
  friend LOBATTO_HD Pack operator/(Pack a, Pack b) { return of(a.lane / b.lane); }
  friend LOBATTO_HD Pack sqrt(Pack a) {
    for (int i = 0; i < lanes; ++i) a.lane[i] = sqrt(a.lane[i]);
    return a;
  }
  LOBATTO_HD Pack operator-() const { return of(-lane); }
  LOBATTO_HD Pack& operator+=(Pack other) { return *this = *this + other; }
  LOBATTO_HD Pack& operator-=(Pack other) { return *this = *this - other; }
  LOBATTO_HD Pack& operator*=(Pack other) { return *this = *this * other; }
};

}  // namespace lobatto::kernels
