#pragma once

#include "kernels/small_algebra.h"

namespace lobatto::kernels {

/// A straight hexahedron is stored as the coefficients of s, t, u, st, su, tu and stu in its position, each along x, y
/// and z. It is turned so that the first lies along +x and the second in the xy-plane, and those three zeros are left
/// out.
inline constexpr int trilinear_size = 18;

/// The tangents along s, t and u, in axes of which the first is the tangent along s.
template <class T>
struct TurnedJacobian {
  T length;  ///< of the tangent along s
  T inverse_length;
  Vector3<T> b;  ///< the tangent along t; its first entry is in units of `length`
  Vector3<T> c;  ///< along u, likewise
};

/// The tangent along s does not change along s, so neither does the reflection that takes it to an axis. A fused kernel
/// works out all but the last six operations once for a line of points.
template <class T>
LOBATTO_HD TurnedJacobian<T> trilinear_jacobian(const T* map, T s, T t, T u) {
  Vector3<T> a, b, b_slope, c, c_slope;
  LOBATTO_UNROLL
  for (int i = 0; i < 3; ++i) {
    const T* m = map + 3 + i;  // from the coefficient of u on
    b_slope[i] = m[3] + m[12] * u;
    c_slope[i] = m[6] + m[12] * t;
    a[i] = (i == 0 ? map[0] + m[6] * u : m[6] * u) + b_slope[i] * t;
    b[i] = i < 2 ? map[1 + i] + m[9] * u : m[9] * u;
    c[i] = m[0] + m[9] * t;
  }
  const T square = dot(a, a);
  const T inverse = reciprocal_root(square);
  const T length = square * inverse;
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
