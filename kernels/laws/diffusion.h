// The integral of grad v . K grad u + c v u, for each component of u alike, in the three classes of geometry.
#pragma once

#include "kernels/law.h"
#include "kernels/small_algebra.h"

namespace lobatto::kernels {

template <int dim, int components, bool has_reaction>
using DiffusionField = Field<FieldKind::nodal, components, has_reaction, dim>;

/// `factors` are the metric (pull_back in kernels/frame.h), then c times the measure.
template <class T, class F>
LOBATTO_HD void apply_factors(const T* factors, In<T, F> u, Out<T, F> v) {
  constexpr int dim = F::directions;
  LOBATTO_UNROLL
  for (int c = 0; c < F::components; ++c) {
    if constexpr (F::has_values) v.value(c) = factors[symmetric_size(dim)] * u.value(c);
    LOBATTO_UNROLL
    for (int row = 0; row < dim; ++row) {
      v.derivative(row, c) = factors[symmetric_index(dim, row, 0)] * u.derivative(0, c);
      LOBATTO_UNROLL
      for (int column = 1; column < dim; ++column)
        v.derivative(row, c) += factors[symmetric_index(dim, row, column)] * u.derivative(column, c);
    }
  }
}

/// Any cell and any coefficients: the factors are stored for each point, with its weight.
template <int dim, int components, bool has_reaction>
struct StoredDiffusion {
  static constexpr const char* header = "kernels/laws/diffusion.h";
  using U = DiffusionField<dim, components, has_reaction>;
  using Factors = PointData<symmetric_size(dim) + has_reaction>;
  using Inputs = Fields<U, Factors>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Factors> factors, Out<T, U> v) const {
    apply_factors(factors.numbers, u, v);
  }
};

/// Affine cells with constant coefficients: one set of factors a cell.
template <int dim, int components, bool has_reaction>
struct AffineDiffusion {
  static constexpr const char* header = "kernels/laws/diffusion.h";
  using U = DiffusionField<dim, components, has_reaction>;
  using Factors = CellData<symmetric_size(dim) + has_reaction>;
  using Inputs = Fields<U, Factors, Weight<dim>>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Factors> factors, In<T, Weight<dim>> point, Out<T, U> v) const {
    apply_factors(factors.numbers, u, v);
    LOBATTO_UNROLL
    for (int i = 0; i < U::width; ++i) v[i] *= point.weight();
  }
};

/// The coefficients of s, t, u, st, su, tu and stu in a hexahedron's position, each along x, y and z.
inline constexpr int trilinear_size = 21;

/// The tangents at (s, t, u), grouped so that all that does not depend on s is worked out once for a line of points.
template <class T>
LOBATTO_HD void trilinear_tangents(const T* map, T s, T t, T u, Vector3<T> (&tangents)[3]) {
  LOBATTO_UNROLL
  for (int i = 0; i < 3; ++i) {
    const T* m = map + i;
    const T st = m[9] + m[18] * u;
    tangents[0][i] = (m[0] + m[12] * u) + st * t;
    tangents[1][i] = (m[3] + m[15] * u) + st * s;
    tangents[2][i] = (m[6] + m[15] * t) + (m[12] + m[18] * t) * s;
  }
}

/// Straight hexahedra with constant coefficients: the metric is recomputed at each point. The cell is stretched so that
/// K is a scalar and its size is about 1; its data are that map, the scalar, and c, each with the stretch folded in.
template <int components, bool has_reaction>
struct TrilinearDiffusion {
  static constexpr const char* header = "kernels/laws/diffusion.h";
  using U = DiffusionField<3, components, has_reaction>;
  using Cell = CellData<trilinear_size + 1 + has_reaction>;
  using Inputs = Fields<U, Cell, Weight<3>>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Cell> cell, In<T, Weight<3>> point, Out<T, U> v) const {
    Vector3<T> tangents[3];
    trilinear_tangents(cell.numbers, point.reference(0), point.reference(1), point.reference(2), tangents);
    const Vector3<T> normals[3] = {cross(tangents[1], tangents[2]), cross(tangents[2], tangents[0]),
                                   cross(tangents[0], tangents[1])};
    const T volume = dot(tangents[0], normals[0]);
    const T factor = quotient(point.weight() * cell[trilinear_size], volume);
    LOBATTO_UNROLL
    for (int c = 0; c < components; ++c) {
      if constexpr (has_reaction) v.value(c) = point.weight() * cell[trilinear_size + 1] * volume * u.value(c);
      Vector3<T> flux;
      LOBATTO_UNROLL
      for (int i = 0; i < 3; ++i)
        flux[i] = factor * (normals[0][i] * u.derivative(0, c) + normals[1][i] * u.derivative(1, c) +
                            normals[2][i] * u.derivative(2, c));
      LOBATTO_UNROLL
      for (int d = 0; d < 3; ++d) v.derivative(d, c) = dot(normals[d], flux);
    }
  }
};

}  // namespace lobatto::kernels
