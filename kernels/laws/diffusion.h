// The integral of grad v . K grad u + c v u, for each component of u alike, in the three classes of geometry.
#pragma once

#include "kernels/law.h"
#include "kernels/small_algebra.h"
#include "kernels/trilinear.h"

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
  using OneComponent = StoredDiffusion<dim, 1, has_reaction>;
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
  using OneComponent = AffineDiffusion<dim, 1, has_reaction>;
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

/// Straight hexahedra with constant coefficients: the metric is recomputed at each point. The cell is stretched so that
/// K is a scalar and its size is about 1; its data are that map, the scalar, and c, each with the stretch folded in.
template <int components, bool has_reaction>
struct TrilinearDiffusion {
  static constexpr const char* header = "kernels/laws/diffusion.h";
  using U = DiffusionField<3, components, has_reaction>;
  using OneComponent = TrilinearDiffusion<1, has_reaction>;
  using Cell = CellData<trilinear_size + 1 + has_reaction>;
  using Inputs = Fields<U, Cell, Weight<3>>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Cell> cell, In<T, Weight<3>> point, Out<T, U> v) const {
    const auto j = trilinear_jacobian(cell.numbers, point.reference(0), point.reference(1), point.reference(2));
    const T area = j.b[1] * j.c[2] - j.b[2] * j.c[1];
    const T across = point.weight() * (cell[trilinear_size] * j.length) * reciprocal(area);
    const T along = point.weight() * (cell[trilinear_size] * j.inverse_length) * area;
    LOBATTO_UNROLL
    for (int c = 0; c < components; ++c) {
      if constexpr (has_reaction)
        v.value(c) = point.weight() * (cell[trilinear_size + 1] * j.length) * area * u.value(c);
      const T ut = u.derivative(1, c) - j.b[0] * u.derivative(0, c);
      const T uu = u.derivative(2, c) - j.c[0] * u.derivative(0, c);
      const T flux_y = across * (j.c[2] * ut - j.b[2] * uu);
      const T flux_z = across * (j.b[1] * uu - j.c[1] * ut);
      v.derivative(1, c) = j.c[2] * flux_y - j.c[1] * flux_z;
      v.derivative(2, c) = j.b[1] * flux_z - j.b[2] * flux_y;
      v.derivative(0, c) = along * u.derivative(0, c) - j.b[0] * v.derivative(1, c) - j.c[0] * v.derivative(2, c);
    }
  }
};

}  // namespace lobatto::kernels
