// The integral of strain v : C : strain u, for any symmetric C.
#pragma once

#include "kernels/laws/elasticity.h"

namespace lobatto::kernels {

/// The strains that the equations have, in the order xx, yy, zz, xy, yz, xz. A 2D body has no yz and xz, and has zz
/// only as a hoop strain. Shears are engineering strains: twice the tensor's entries.
template <int dim, bool has_hoop>
struct Strains {
  static constexpr int count = symmetric_size(dim) + has_hoop;

  /// Where entry (i, j) of the tensor is among them.
  static constexpr int of(int i, int j) { return i == j ? i : dim + has_hoop + (i + j == 1 ? 0 : 4 - i - j); }
  /// Where one of them is among all six.
  static constexpr int among_all(int strain) { return count == 3 && strain == 2 ? 3 : strain; }

  /// A law's factors are the gradients in space of the reference coordinates, [coordinate][axis]; then the upper
  /// triangle of C; then, for a hoop strain, 1 over the radius. C is relative to some modulus, and the rest are times
  /// the root of that modulus times the measure.
  static constexpr int first_modulus = dim * dim;
  static constexpr int hoop_factor = first_modulus + symmetric_size(count);
  static constexpr int factor_count = hoop_factor + has_hoop;
};

template <class T, class F>
LOBATTO_HD void apply_anisotropic_hooke(const T* factors, T weight, In<T, F> u, Out<T, F> v) {
  constexpr int dim = F::directions;
  using Layout = Strains<dim, F::has_values>;
  constexpr int count = Layout::count;
  T strain[count];
  LOBATTO_UNROLL
  for (int k = 0; k < count; ++k) strain[k] = T(0);
  LOBATTO_UNROLL
  for (int n = 0; n < dim * dim; ++n) {
    LOBATTO_UNROLL
    for (int d = 0; d < dim; ++d)
      strain[Layout::of(n / dim, n % dim)] += u.derivative(d, n / dim) * factors[d * dim + n % dim];
  }
  if constexpr (F::has_values) strain[2] = u.value(0) * factors[Layout::hoop_factor];

  const T* moduli = factors + Layout::first_modulus;
  T stress[count];
  LOBATTO_UNROLL
  for (int k = 0; k < count; ++k) {
    T sum = moduli[symmetric_index(count, k, 0)] * strain[0];
    LOBATTO_UNROLL
    for (int l = 1; l < count; ++l) sum += moduli[symmetric_index(count, k, l)] * strain[l];
    stress[k] = weight * sum;
  }

  LOBATTO_UNROLL
  for (int n = 0; n < dim * dim; ++n) {
    const int i = n / dim;
    const int d = n % dim;
    v.derivative(d, i) = stress[Layout::of(i, 0)] * factors[d * dim];
    LOBATTO_UNROLL
    for (int j = 1; j < dim; ++j) v.derivative(d, i) += stress[Layout::of(i, j)] * factors[d * dim + j];
  }
  if constexpr (F::has_values) {
    v.value(0) = stress[2] * factors[Layout::hoop_factor];
    v.value(1) = T(0);
  }
}

/// Any cell and any coefficients: the factors are stored for each point, with its weight in the measure.
template <int dim, bool has_hoop>
struct StoredAnisotropicElasticity {
  static constexpr const char* header = "kernels/laws/anisotropic_elasticity.h";
  using U = Displacement<dim, has_hoop>;
  using Factors = PointData<Strains<dim, has_hoop>::factor_count>;
  using Inputs = Fields<U, Factors>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Factors> factors, Out<T, U> v) const {
    apply_anisotropic_hooke(factors.numbers, T(1), u, v);
  }
};

/// Affine 3D cells with constant coefficients: one set of factors a cell.
struct AffineAnisotropicElasticity {
  static constexpr const char* header = "kernels/laws/anisotropic_elasticity.h";
  using U = Gradient<3, 3>;
  using Factors = CellData<Strains<3, false>::factor_count>;
  using Inputs = Fields<U, Factors, Weight<3>>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Factors> factors, In<T, Weight<3>> point, Out<T, U> v) const {
    apply_anisotropic_hooke(factors.numbers, point.weight(), u, v);
  }
};

}  // namespace lobatto::kernels
