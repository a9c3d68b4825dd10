// The pressure's blocks of the mixed equations of a solid, linear or linearised:
//
//   [ A  Bᵀ ] [u]
//   [ B  -C ] [p]
//
// The pressure is positive in tension. It is the first component of nodes of its own, which have as many components as
// the displacement's, so that both lie in one vector.
#pragma once

#include "kernels/law.h"
#include "kernels/small_algebra.h"

namespace lobatto::kernels {

/// What the three laws share.
template <int dim, bool has_hoop>
struct MixedLaw {
  static constexpr const char* header = "kernels/laws/mixed_pressure.h";
  using U = Field<FieldKind::nodal, dim, has_hoop, dim>;
  using P = Values<dim>;

  /// The data start with the change of volume for each number of U. These three weights of p q follow: those of C, of 1
  /// over the shear modulus, and of 1 over the stiffness of A in a longitudinal wave.
  static constexpr int compliance = U::width, shear_compliance = U::width + 1, wave_compliance = U::width + 2;
  using Data = PointData<U::width + 3>;
};

/// Bᵀ
template <int dim, bool has_hoop>
struct PressureForce : MixedLaw<dim, has_hoop> {
  using Law = MixedLaw<dim, has_hoop>;
  using Inputs = Fields<typename Law::P, typename Law::Data>;
  using Outputs = Fields<typename Law::U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, typename Law::P> p, In<T, typename Law::Data> data,
                             Out<T, typename Law::U> v) const {
    LOBATTO_UNROLL
    for (int i = 0; i < Law::U::width; ++i) v[i] = data[i] * p.value();
  }
};

/// B
template <int dim, bool has_hoop>
struct VolumeChange : MixedLaw<dim, has_hoop> {
  using Law = MixedLaw<dim, has_hoop>;
  using Inputs = Fields<typename Law::U, typename Law::Data>;
  using Outputs = Fields<typename Law::P>;

  template <class T>
  LOBATTO_HD void operator()(In<T, typename Law::U> u, In<T, typename Law::Data> data,
                             Out<T, typename Law::P> q) const {
    q.value() = data[0] * u[0];
    LOBATTO_UNROLL
    for (int i = 1; i < Law::U::width; ++i) q.value() += data[i] * u[i];
    LOBATTO_UNROLL
    for (int c = 1; c < dim; ++c) q.value(c) = T(0);
  }
};

/// A mass matrix of the pressure, with a combination of the data's three weights.
template <int dim, bool has_hoop, int components>
struct PressureMass : MixedLaw<dim, has_hoop> {
  using Law = MixedLaw<dim, has_hoop>;
  using P = Values<components>;
  using Inputs = Fields<P, typename Law::Data>;
  using Outputs = Fields<P>;

  double factors[3];

  template <class T>
  LOBATTO_HD void operator()(In<T, P> p, In<T, typename Law::Data> data, Out<T, P> q) const {
    q.value() = (T(factors[0]) * data[Law::compliance] + T(factors[1]) * data[Law::shear_compliance] +
                 T(factors[2]) * data[Law::wave_compliance]) *
                p.value();
    LOBATTO_UNROLL
    for (int c = 1; c < components; ++c) q.value(c) = T(0);
  }
};

/// What makes a pressure of degree 1 stable beside a displacement of degree 1: the integral of (p - p₀) (q - q₀) / mu,
/// where p₀ is the cell's mean (Dohrmann and Bochev, 2004). It is written in the reference gradients, which is exact
/// where p is linear.
template <int dim, bool has_hoop, int components>
struct PressureStabilisation : MixedLaw<dim, has_hoop> {
  using Law = MixedLaw<dim, has_hoop>;
  using P = Gradient<dim, components>;
  using Inputs = Fields<P, typename Law::Data>;
  using Outputs = Fields<P>;

  double covariance[symmetric_size(dim)];  ///< of the coordinates in the reference cell, times any factor

  template <class T>
  LOBATTO_HD void operator()(In<T, P> p, In<T, typename Law::Data> data, Out<T, P> q) const {
    LOBATTO_UNROLL
    for (int i = 0; i < P::width; ++i) q[i] = T(0);
    LOBATTO_UNROLL
    for (int k = 0; k < dim * dim; ++k)
      q.derivative(k / dim) +=
          T(covariance[symmetric_index(dim, k / dim, k % dim)]) * data[Law::shear_compliance] * p.derivative(k % dim);
  }
};

}  // namespace lobatto::kernels
