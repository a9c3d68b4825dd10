// The integral of lambda div v div u + 2 mu strain v : strain u, in the three classes of geometry.
#pragma once

#include "kernels/law.h"
#include "kernels/small_algebra.h"

namespace lobatto::kernels {

/// The gradients in space of the reference coordinates, [coordinate][axis], each times the root of mu times the
/// measure; then lambda / mu.
constexpr int elastic_factor_count(int dim) { return dim * dim + 1; }

/// A field with values is axisymmetric. The factor of its hoop strain then follows the others.
template <class T, class F>
LOBATTO_HD void apply_hooke(const T* duals, T ratio, T weight, In<T, F> u, Out<T, F> v) {
  constexpr int dim = F::directions;
  T gradient[dim][dim];
  LOBATTO_UNROLL
  for (int n = 0; n < dim * dim; ++n) {
    T& entry = gradient[n / dim][n % dim];
    entry = u.derivative(0, n / dim) * duals[n % dim];
    LOBATTO_UNROLL
    for (int d = 1; d < dim; ++d) entry += u.derivative(d, n / dim) * duals[d * dim + n % dim];
  }
  T trace = gradient[0][0];
  LOBATTO_UNROLL
  for (int i = 1; i < dim; ++i) trace += gradient[i][i];
  if constexpr (F::has_values) trace += duals[elastic_factor_count(dim)] * u.value(0);
  const T pressure = weight * ratio * trace;
  if constexpr (F::has_values) {
    const T hoop = duals[elastic_factor_count(dim)];
    v.value(0) = ((weight + weight) * hoop * u.value(0) + pressure) * hoop;
    v.value(1) = T(0);
  }
  T stress[symmetric_size(dim)];
  LOBATTO_UNROLL
  for (int i = 0; i < dim; ++i) {
    stress[symmetric_index(dim, i, i)] = (weight + weight) * gradient[i][i] + pressure;
    LOBATTO_UNROLL
    for (int j = i + 1; j < dim; ++j) stress[symmetric_index(dim, i, j)] = weight * (gradient[i][j] + gradient[j][i]);
  }
  LOBATTO_UNROLL
  for (int n = 0; n < dim * dim; ++n) {
    const int i = n / dim;
    const int d = n % dim;
    v.derivative(d, i) = stress[symmetric_index(dim, i, 0)] * duals[d * dim];
    LOBATTO_UNROLL
    for (int j = 1; j < dim; ++j) v.derivative(d, i) += stress[symmetric_index(dim, i, j)] * duals[d * dim + j];
  }
}

/// What the strain is made from. In an axisymmetric body, the hoop strain u_x / x needs the values.
template <int dim, bool has_hoop>
using Displacement = Field<FieldKind::nodal, dim, has_hoop, dim>;

/// Any cell and any coefficients: the factors are stored for each point, with its weight in the measure. The hoop
/// strain's factor is that root over the radius.
template <int dim, bool has_hoop = false>
struct StoredElasticity {
  static constexpr const char* header = "kernels/laws/elasticity.h";
  using U = Displacement<dim, has_hoop>;
  using Factors = PointData<elastic_factor_count(dim) + has_hoop>;
  using Inputs = Fields<U, Factors>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Factors> factors, Out<T, U> v) const {
    apply_hooke(factors.numbers, factors[dim * dim], T(1), u, v);
  }
};

/// Affine cells with constant coefficients: one set of factors a cell.
template <int dim>
struct AffineElasticity {
  static constexpr const char* header = "kernels/laws/elasticity.h";
  using U = Gradient<dim, dim>;
  using AlongZ = AffineElasticity;
  using Factors = CellData<elastic_factor_count(dim)>;
  using Inputs = Fields<U, Factors, Weight<dim>>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Factors> factors, In<T, Weight<dim>> point, Out<T, U> v) const {
    apply_hooke(factors.numbers, factors[dim * dim], point.weight(), u, v);
  }
};

/// Straight hexahedra with constant coefficients: the Jacobian is recomputed at each point. A cell's data are the
/// coefficients of s, t, st, u, su, tu and stu in its position, over its size; mu times that size; and lambda / mu.
struct TrilinearElasticity {
  static constexpr const char* header = "kernels/laws/elasticity.h";
  using U = Gradient<3, 3>;
  using Cell = CellData<23>;
  using Inputs = Fields<U, Cell, Weight<3>>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Cell> cell, In<T, Weight<3>> point, Out<T, U> v) const {
    along<0>(u, cell, point, v);
  }

  struct AlongZ;

  /// For lines of points along reference coordinate `s`.
  template <int s, class T>
  static LOBATTO_HD void along(In<T, U> u, In<T, Cell> cell, In<T, Weight<3>> point, Out<T, U> v) {
    constexpr int t = (s + 1) % 3, w = (s + 2) % 3;
    Vector3<T> tangents[3];
    LOBATTO_UNROLL
    for (int i = 0; i < 3; ++i) {  // all but the products with coordinate s are the same along the line
      const auto m = [&](int term) LOBATTO_INLINE { return cell[3 * (term - 1) + i]; };
      const T t_slope = m(1 << s | 1 << t) + m(7) * point.reference(w);
      const T w_slope = m(1 << s | 1 << w) + m(7) * point.reference(t);
      tangents[s][i] = m(1 << s) + m(1 << s | 1 << w) * point.reference(w) + t_slope * point.reference(t);
      tangents[t][i] = (m(1 << t) + m(1 << t | 1 << w) * point.reference(w)) + t_slope * point.reference(s);
      tangents[w][i] = (m(1 << w) + m(1 << t | 1 << w) * point.reference(t)) + w_slope * point.reference(s);
    }
    T cofactors[9];
    LOBATTO_UNROLL
    for (int d = 0; d < 3; ++d) {
      const Vector3<T> normal = cross(tangents[(d + 1) % 3], tangents[(d + 2) % 3]);
      LOBATTO_UNROLL
      for (int i = 0; i < 3; ++i) cofactors[3 * d + i] = normal[i];
    }
    const T volume = tangents[0][0] * cofactors[0] + tangents[0][1] * cofactors[1] + tangents[0][2] * cofactors[2];
    apply_hooke(cofactors, cell[22], point.weight() * cell[21] * reciprocal(volume), u, v);
  }
};

struct TrilinearElasticity::AlongZ : TrilinearElasticity {
  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Cell> cell, In<T, Weight<3>> point, Out<T, U> v) const {
    along<2>(u, cell, point, v);
  }
};

}  // namespace lobatto::kernels
