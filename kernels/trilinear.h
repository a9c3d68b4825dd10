#pragma once

#include "kernels/small_algebra.h"

namespace lobatto::kernels {

/// A straight hexahedron is stored as the coefficients of s, t, u, st, su, tu and stu in its position, each along x, y
/// and z. It is turned so that the first lies along +x and the second in the xy-plane, and those three zeros are left
/// out.
inline constexpr int trilinear_size = 18;

/// A coefficient of that map. Bit d of `term` says whether it has reference coordinate d. The compiler drops the
/// addition of a negative zero.
template <class T>
LOBATTO_HD T trilinear_coefficient(const T* map, int term, int i) {
  if (term < 3) return i < term ? map[term - 1 + i] : T(-0.0);
  return map[3 * (term == 3 ? 2 : term == 4 ? 1 : term - 2) + i];
}

/// The tangents along three reference coordinates in cyclic order, in axes of which the first is the first tangent.
template <class T>
struct TurnedJacobian {
  T length;  ///< of the first tangent
  T inverse_length;
  Vector3<T> b;  ///< the second tangent; its first entry is in units of `length`
  Vector3<T> c;  ///< the third, likewise
};

/// The order starts with coordinate `first`, and s, t and u are in that order. The tangent along s does not change
/// along s, so neither does the reflection that takes it to an axis. A fused kernel works out all but the last six
/// operations once for a line of points.
template <int first = 0, class T>
LOBATTO_HD TurnedJacobian<T> trilinear_jacobian(const T* map, T s, T t, T u) {
  constexpr int of_s = 1 << first, of_t = 1 << (first + 1) % 3, of_u = 1 << (first + 2) % 3;
  Vector3<T> a, b, b_slope, c, c_slope;
  LOBATTO_UNROLL
  for (int i = 0; i < 3; ++i) {
    const auto m = [&](int term) LOBATTO_INLINE { return trilinear_coefficient(map, term, (first + i) % 3); };
    b_slope[i] = m(of_s + of_t) + m(7) * u;
    c_slope[i] = m(of_s + of_u) + m(7) * t;
    a[i] = m(of_s) + m(of_s + of_u) * u + b_slope[i] * t;
    b[i] = m(of_t) + m(of_t + of_u) * u;
    c[i] = m(of_u) + m(of_t + of_u) * t;
  }
  const T square = dot(a, a);
  const T inverse = reciprocal_root(square);
#ifdef LOBATTO_GPU
  const T length = square * inverse;
#else
  const T length = sqrt(square);  // so that the next division need not wait for the last
#endif
  const T pivot = reciprocal(length + a[0]);  // only a tangled cell has edges along s that point opposite ways
  const auto turn = [&](const Vector3<T>& v) LOBATTO_INLINE {
    const T product = dot(a, v);
    const T amount = product * inverse + v[0];
    return Vector3<T>{{product * (inverse * inverse), v[1] - amount * (pivot * a[1]), v[2] - amount * (pivot * a[2])}};
  };
  TurnedJacobian<T> jacobian{length, inverse, turn(b), turn(c)};
  b_slope = turn(b_slope);
  c_slope = turn(c_slope);
  LOBATTO_UNROLL
  for (int i = 0; i < 3; ++i) {
    jacobian.b[i] += s * b_slope[i];
    jacobian.c[i] += s * c_slope[i];
  }
  return jacobian;
}

}  // namespace lobatto::kernels
