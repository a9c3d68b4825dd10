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
  using AlongZ = AffineDiffusion;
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
    along<0>(u, cell, point, v);
  }

  struct AlongZ;

  /// For lines of points along reference coordinate `s`.
  template <int s, class T>
  static LOBATTO_HD void along(In<T, U> u, In<T, Cell> cell, In<T, Weight<3>> point, Out<T, U> v) {
    constexpr int t = (s + 1) % 3, w = (s + 2) % 3;
    const auto j = trilinear_jacobian<s>(cell.numbers, point.reference(s), point.reference(t), point.reference(w));
    const T area = j.b[1] * j.c[2] - j.b[2] * j.c[1];
    const T across = point.weight() * (cell[trilinear_size] * j.length) * reciprocal(area);
    const T lengthwise = point.weight() * (cell[trilinear_size] * j.inverse_length) * area;
    LOBATTO_UNROLL
    for (int c = 0; c < components; ++c) {
      if constexpr (has_reaction)
        v.value(c) = point.weight() * (cell[trilinear_size + 1] * j.length) * area * u.value(c);
      const T ut = u.derivative(t, c) - j.b[0] * u.derivative(s, c);
      const T uw = u.derivative(w, c) - j.c[0] * u.derivative(s, c);
      const T flux_y = across * (j.c[2] * ut - j.b[2] * uw);
      const T flux_z = across * (j.b[1] * uw - j.c[1] * ut);
      v.derivative(t, c) = j.c[2] * flux_y - j.c[1] * flux_z;
      v.derivative(w, c) = j.b[1] * flux_z - j.b[2] * flux_y;
      v.derivative(s, c) = lengthwise * u.derivative(s, c) - j.b[0] * v.derivative(t, c) - j.c[0] * v.derivative(w, c);
    }
  }
};

template <int components, bool has_reaction>
struct TrilinearDiffusion<components, has_reaction>::AlongZ : TrilinearDiffusion {
  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Cell> cell, In<T, Weight<3>> point, Out<T, U> v) const {
    along<2>(u, cell, point, v);
  }
};

}  // namespace lobatto::kernels
