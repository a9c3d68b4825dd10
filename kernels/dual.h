// Forward-mode differentiation. The functions are hidden friends, so that they do not hide those of plain numbers.
#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

/// A value and its derivatives along n directions.
template <class T, int n>
struct Dual {
  T value;
  T derivative[n];

  Dual() = default;
  LOBATTO_HD Dual(T constant) : value(constant), derivative{} {}  // NOLINT(google-explicit-constructor): a number

  /// The independent variable of one direction.
  LOBATTO_HD static Dual variable(T at, int direction) {
    Dual result(at);
    result.derivative[direction] = T(1);
    return result;
  }

  friend LOBATTO_HD Dual operator-(const Dual& a) { return chain(-a.value, T(-1), a); }
  friend LOBATTO_HD Dual operator+(const Dual& a, const Dual& b) { return chain(a.value + b.value, T(1), a, T(1), b); }
  friend LOBATTO_HD Dual operator-(const Dual& a, const Dual& b) { return chain(a.value - b.value, T(1), a, T(-1), b); }
  friend LOBATTO_HD Dual operator*(const Dual& a, const Dual& b) {
    return chain(a.value * b.value, b.value, a, a.value, b);
  }
  friend LOBATTO_HD Dual operator/(const Dual& a, const Dual& b) {
    const T quotient = a.value / b.value;
    return chain(quotient, T(1) / b.value, a, -quotient / b.value, b);
  }

  friend LOBATTO_HD Dual sin(const Dual& a) { return chain(sin(a.value), cos(a.value), a); }
  friend LOBATTO_HD Dual cos(const Dual& a) { return chain(cos(a.value), -sin(a.value), a); }
  friend LOBATTO_HD Dual tan(const Dual& a) {
    const T tangent = tan(a.value);
    return chain(tangent, T(1) + tangent * tangent, a);
  }
  friend LOBATTO_HD Dual asin(const Dual& a) { return chain(asin(a.value), T(1) / sqrt(T(1) - a.value * a.value), a); }
  friend LOBATTO_HD Dual acos(const Dual& a) { return chain(acos(a.value), T(-1) / sqrt(T(1) - a.value * a.value), a); }
  friend LOBATTO_HD Dual atan(const Dual& a) { return chain(atan(a.value), T(1) / (T(1) + a.value * a.value), a); }
  friend LOBATTO_HD Dual atan2(const Dual& y, const Dual& x) {
    const T square = x.value * x.value + y.value * y.value;
    return chain(atan2(y.value, x.value), x.value / square, y, -y.value / square, x);
  }
  friend LOBATTO_HD Dual sinh(const Dual& a) { return chain(sinh(a.value), cosh(a.value), a); }
  friend LOBATTO_HD Dual cosh(const Dual& a) { return chain(cosh(a.value), sinh(a.value), a); }
  friend LOBATTO_HD Dual tanh(const Dual& a) {
    const T tangent = tanh(a.value);
    return chain(tangent, T(1) - tangent * tangent, a);
  }
  friend LOBATTO_HD Dual exp(const Dual& a) {
    const T power = exp(a.value);
    return chain(power, power, a);
  }
  friend LOBATTO_HD Dual log(const Dual& a) { return chain(::log(a.value), T(1) / a.value, a); }
  friend LOBATTO_HD Dual log10(const Dual& a) {
    constexpr double log10_of_e = 0.43429448190325182765;
    return chain(log10(a.value), T(log10_of_e) / a.value, a);
  }
  friend LOBATTO_HD Dual sqrt(const Dual& a) {
    const T root = sqrt(a.value);
    return chain(root, T(0.5) / root, a);
  }
  friend LOBATTO_HD Dual fabs(const Dual& a) { return a.value < T(0) ? -a : a; }
  friend LOBATTO_HD Dual erf(const Dual& a) {
    constexpr double two_over_root_pi = 1.12837916709551257390;
    return chain(erf(a.value), T(two_over_root_pi) * exp(-a.value * a.value), a);
  }
  friend LOBATTO_HD Dual pow(const Dual& a, const Dual& b) {
    const T power = pow(a.value, b.value);
    const T along_exponent = power == T(0) ? T(0) : power * ::log(a.value);
    return chain(power, b.value * pow(a.value, b.value - T(1)), a, along_exponent, b);
  }

 private:
  /// A direction that does not move the argument does not move the result, even where the slope is not finite.
  LOBATTO_HD static T scaled(T slope, T change) { return change == T(0) ? T(0) : slope * change; }

  /// The chain rule, for a function with this value and these slopes along its arguments.
  LOBATTO_HD static Dual chain(T result, T slope, const Dual& a) {
    Dual out(result);
    for (int i = 0; i < n; ++i) out.derivative[i] = scaled(slope, a.derivative[i]);
    return out;
  }
  LOBATTO_HD static Dual chain(T result, T slope_a, const Dual& a, T slope_b, const Dual& b) {
    Dual out = chain(result, slope_a, a);
    for (int i = 0; i < n; ++i) out.derivative[i] += scaled(slope_b, b.derivative[i]);
    return out;
  }
};

template <class T>
LOBATTO_HD T value_of(T number) {
  return number;
}

template <class T, int n>
LOBATTO_HD T value_of(const Dual<T, n>& number) {
  return number.value;
}

}  // namespace lobatto::kernels
