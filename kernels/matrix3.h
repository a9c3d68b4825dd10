#pragma once

#include "kernels/small_algebra.h"

namespace lobatto::kernels {

/// [row][column]
template <class T>
struct Matrix3 {
  Vector3<T> rows[3];

  LOBATTO_HD Vector3<T>& operator[](int i) { return rows[i]; }
  LOBATTO_HD const Vector3<T>& operator[](int i) const { return rows[i]; }

  /// With entry(row, column) at each place.
  template <class Entry>
  static LOBATTO_HD Matrix3 of(const Entry& entry) {
    return {{{{entry(0, 0), entry(0, 1), entry(0, 2)}},
             {{entry(1, 0), entry(1, 1), entry(1, 2)}},
             {{entry(2, 0), entry(2, 1), entry(2, 2)}}}};
  }
  static LOBATTO_HD Matrix3 by_rows(const T* entries) {
    return of([&](int i, int j) LOBATTO_INLINE { return entries[3 * i + j]; });
  }
  static LOBATTO_HD Matrix3 symmetric(const T* upper_triangle) {
    return of([&](int i, int j) LOBATTO_INLINE { return upper_triangle[symmetric_index(3, i, j)]; });
  }

  LOBATTO_HD void store_by_rows(T* entries) const {
    LOBATTO_UNROLL
    for (int k = 0; k < 9; ++k) entries[k] = rows[k / 3][k % 3];
  }
  LOBATTO_HD void store_symmetric(T* upper_triangle) const {
    LOBATTO_UNROLL
    for (int k = 0; k < 9; ++k)
      if (k / 3 <= k % 3) upper_triangle[symmetric_index(3, k / 3, k % 3)] = rows[k / 3][k % 3];
  }

  LOBATTO_HD Matrix3 transposed() const {
    return of([&](int i, int j) LOBATTO_INLINE { return rows[j][i]; });
  }
  /// This plus a multiple of the identity.
  LOBATTO_HD Matrix3 shifted(T amount) const {
    return of([&](int i, int j) LOBATTO_INLINE { return i == j ? rows[i][j] + amount : rows[i][j]; });
  }
  LOBATTO_HD Matrix3 deviator() const { return shifted(T(-1.0 / 3) * trace()); }
  LOBATTO_HD Matrix3 inverse() const {
    const Matrix3 cofactors{{cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1])}};
    return T(1) / determinant() * cofactors.transposed();
  }

  LOBATTO_HD T trace() const { return rows[0][0] + rows[1][1] + rows[2][2]; }
  /// The sum of the principal minors.
  LOBATTO_HD T second_invariant() const { return minor_without(0) + minor_without(1) + minor_without(2); }
  LOBATTO_HD T determinant() const { return dot(rows[0], cross(rows[1], rows[2])); }
  LOBATTO_HD T squared_norm() const { return dot(rows[0], rows[0]) + dot(rows[1], rows[1]) + dot(rows[2], rows[2]); }

  friend LOBATTO_HD Matrix3 operator+(const Matrix3& a, const Matrix3& b) {
    return of([&](int i, int j) LOBATTO_INLINE { return a[i][j] + b[i][j]; });
  }
  friend LOBATTO_HD Matrix3 operator-(const Matrix3& a, const Matrix3& b) {
    return of([&](int i, int j) LOBATTO_INLINE { return a[i][j] - b[i][j]; });
  }
  friend LOBATTO_HD Matrix3 operator*(T factor, const Matrix3& a) {
    return of([&](int i, int j) LOBATTO_INLINE { return factor * a[i][j]; });
  }
  friend LOBATTO_HD Matrix3 operator*(const Matrix3& a, const Matrix3& b) {
    return of([&](int i, int j) LOBATTO_INLINE { return a[i][0] * b[0][j] + a[i][1] * b[1][j] + a[i][2] * b[2][j]; });
  }

 private:
  LOBATTO_HD T minor_without(int k) const {
    const int i = (k + 1) % 3;
    const int j = (k + 2) % 3;
    return rows[i][i] * rows[j][j] - rows[i][j] * rows[j][i];
  }
};

}  // namespace lobatto::kernels
