// The laws of a yielding solid that read stored data alone.
//
// Plastic flow keeps the volume, and most elements cannot do that at every point without locking. So the volume strain
// is split. With k the root of the bulk modulus, and P the L2 projection onto polynomials of low degree in each cell,
// q = P(k trace e) stays elastic, and has the energy q^2 / 2. The rest, trace e - q / k, yields with the deviator. The
// two are orthogonal, so an elastic cell is the plain element. With p the mean stress of the rest, the stress in
// equilibrium has the mean p + k (q - P(p / k)).
//
// P couples the points of a cell. So q, and then P(p / k), come from passes of their own, which integrate against the
// polynomials.
#pragma once

#include "kernels/laws/elasticity.h"
#include "kernels/laws/return_mapping.h"

namespace lobatto::kernels {

template <int dim, bool has_hoop>
struct PlasticFields {
  static constexpr int size = tensor_size(dim);
  using U = Displacement<dim, has_hoop>;
  /// The gradients of the reference coordinates, [coordinate][axis], each times the root of the point's weighted
  /// measure; that root; and that root over the radius.
  using Geometry = PointData<dim * dim + 1 + has_hoop>;
  using Tangent = PointData<tangent_normal + size>;
  using Stress = PointData<size>;
  using History = PointData<size + history_scalars>;
  static constexpr int root = dim * dim;

  /// Where a tensor has its entry for two axes.
  static constexpr int entry_of(int i, int j) { return i == j ? i : i + j == 1 ? 3 : i + j == 3 ? 4 : 5; }

  /// The strain, times the root that is in `geometry`.
  template <class T>
  static LOBATTO_HD void find_strain(In<T, U> u, const T* geometry, T* strain) {
    T gradient[dim][dim];
    LOBATTO_UNROLL
    for (int n = 0; n < dim * dim; ++n) {
      T& entry = gradient[n / dim][n % dim];
      entry = u.derivative(0, n / dim) * geometry[n % dim];
      LOBATTO_UNROLL
      for (int d = 1; d < dim; ++d) entry += u.derivative(d, n / dim) * geometry[d * dim + n % dim];
    }
    strain[2] = T(0);
    if constexpr (has_hoop) strain[2] = geometry[root + 1] * u.value(0);
    LOBATTO_UNROLL
    for (int i = 0; i < dim; ++i) {
      strain[i] = gradient[i][i];
      LOBATTO_UNROLL
      for (int j = i + 1; j < dim; ++j) strain[entry_of(i, j)] = T(0.5) * (gradient[i][j] + gradient[j][i]);
    }
  }

  /// The transpose of that.
  template <class T>
  static LOBATTO_HD void set_forces(const T* stress, const T* geometry, Out<T, U> v) {
    LOBATTO_UNROLL
    for (int n = 0; n < dim * dim; ++n) {
      const int i = n / dim, d = n % dim;
      v.derivative(d, i) = stress[entry_of(i, 0)] * geometry[d * dim];
      LOBATTO_UNROLL
      for (int j = 1; j < dim; ++j) v.derivative(d, i) += stress[entry_of(i, j)] * geometry[d * dim + j];
    }
    if constexpr (has_hoop) {
      v.value(0) = geometry[root + 1] * stress[2];
      v.value(1) = T(0);
    }
  }

  /// The forces of the stress: shear strain + mean I - flow normal.
  template <class T>
  static LOBATTO_HD void respond(const T* strain, T mean, T flow, In<T, Tangent> tangent, const T* geometry,
                                 Out<T, U> v) {
    T stress[size];
    LOBATTO_UNROLL
    for (int i = 0; i < size; ++i) {
      stress[i] = tangent[tangent_shear] * strain[i] - flow * tangent[tangent_normal + i];
      if (i < 3) stress[i] += mean;
    }
    set_forces(stress, geometry, v);
  }

  /// How the part of a strain that yields responds. Like the strain, its members are times the root in the geometry.
  template <class T>
  struct Yielding {
    T flow;
    T mean;      ///< as respond() takes it
    T pressure;  ///< the mean of the whole stress

    LOBATTO_HD Yielding(const T* strain, T projected_volume, In<T, Tangent> tangent) {
      const T* normal = &tangent[tangent_normal];
      const T third = T(1.0 / 3), mean_normal = third * trace_of(normal);
      const T rest = trace_of(strain) - projected_volume, shear = third * tangent[tangent_shear];
      flow = tangent[tangent_softening] * (contracted<size>(normal, strain) - mean_normal * projected_volume);
      mean = tangent[tangent_lambda] * rest - shear * projected_volume;
      pressure = (tangent[tangent_lambda] + shear) * rest - flow * mean_normal;
    }
  };
};

/// The tangent with no projection. In plane stress that is the Jacobian. Otherwise it preconditions the Jacobian.
template <int dim, bool has_hoop>
struct PointwisePlasticTangent {
  static constexpr const char* header = "kernels/laws/plastic_tangent.h";
  using F = PlasticFields<dim, has_hoop>;
  using Inputs = Fields<typename F::U, typename F::Geometry, typename F::Tangent>;
  using Outputs = Fields<typename F::U>;

  double restores_bulk = 0;  ///< 1 to give all of the volume strain its elastic modulus
  double softens = 1;        ///< less than 1 to leave some stiffness along the flow

  template <class T>
  LOBATTO_HD void operator()(In<T, typename F::U> u, In<T, typename F::Geometry> geometry,
                             In<T, typename F::Tangent> tangent, Out<T, typename F::U> v) const {
    T strain[F::size];
    F::find_strain(u, geometry.numbers, strain);
    const T k = tangent[tangent_root_of_bulk], lambda = tangent[tangent_lambda];
    const T lost = k * k - lambda - T(1.0 / 3) * tangent[tangent_shear];
    const T flow = T(softens) * tangent[tangent_softening] * contracted<F::size>(&tangent[tangent_normal], strain);
    F::respond(strain, (lambda + T(restores_bulk) * lost) * trace_of(strain), flow, tangent, geometry.numbers, v);
  }
};

/// The Jacobian's first pass, for q.
template <int dim, bool has_hoop>
struct TangentVolumeMoments {
  static constexpr const char* header = "kernels/laws/plastic_tangent.h";
  static constexpr bool double_only = true;
  using F = PlasticFields<dim, has_hoop>;
  using Inputs = Fields<typename F::U, typename F::Geometry, typename F::Tangent>;
  using Outputs = Fields<Values<1>>;

  template <class T>
  LOBATTO_HD void operator()(In<T, typename F::U> u, In<T, typename F::Geometry> geometry,
                             In<T, typename F::Tangent> tangent, Out<T, Values<1>> moment) const {
    T strain[F::size];
    F::find_strain(u, geometry.numbers, strain);
    moment.value() = geometry[F::root] * tangent[tangent_root_of_bulk] * trace_of(strain);
  }
};

/// Its second, for P(p / k).
template <int dim, bool has_hoop>
struct TangentPressureMoments {
  static constexpr const char* header = "kernels/laws/plastic_tangent.h";
  static constexpr bool double_only = true;
  using F = PlasticFields<dim, has_hoop>;
  using Inputs = Fields<typename F::U, typename F::Geometry, typename F::Tangent, Values<1>>;
  using Outputs = Fields<Values<1>>;

  template <class T>
  LOBATTO_HD void operator()(In<T, typename F::U> u, In<T, typename F::Geometry> geometry,
                             In<T, typename F::Tangent> tangent, In<T, Values<1>> volume,
                             Out<T, Values<1>> moment) const {
    T strain[F::size];
    F::find_strain(u, geometry.numbers, strain);
    const T factor = geometry[F::root] / tangent[tangent_root_of_bulk];
    moment.value() = factor * typename F::template Yielding<T>(strain, factor * volume.value(), tangent).pressure;
  }
};

/// The Jacobian, given those two.
template <int dim, bool has_hoop>
struct ProjectedPlasticTangent {
  static constexpr const char* header = "kernels/laws/plastic_tangent.h";
  static constexpr bool double_only = true;
  using F = PlasticFields<dim, has_hoop>;
  using Inputs = Fields<typename F::U, typename F::Geometry, typename F::Tangent, Values<1>, Values<1>>;
  using Outputs = Fields<typename F::U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, typename F::U> u, In<T, typename F::Geometry> geometry,
                             In<T, typename F::Tangent> tangent, In<T, Values<1>> volume, In<T, Values<1>> pressure,
                             Out<T, typename F::U> v) const {
    T strain[F::size];
    F::find_strain(u, geometry.numbers, strain);
    const T k = tangent[tangent_root_of_bulk], root = geometry[F::root];
    const typename F::template Yielding<T> rest(strain, root / k * volume.value(), tangent);
    F::respond(strain, rest.mean + root * k * (volume.value() - pressure.value()), rest.flow, tangent, geometry.numbers,
               v);
  }
};

/// The last pass of the internal forces. It takes k P(p / k) from the stress, which it also writes back. Only the
/// earlier passes read the displacement.
template <int dim, bool has_hoop>
struct PlasticForces {
  static constexpr const char* header = "kernels/laws/plastic_tangent.h";
  static constexpr bool double_only = true;
  using F = PlasticFields<dim, has_hoop>;
  using Inputs = Fields<Values<dim>, typename F::Geometry, typename F::Tangent, typename F::Stress, Values<1>>;
  using Outputs = Fields<typename F::U, typename F::Stress>;

  template <class T>
  LOBATTO_HD void operator()(In<T, Values<dim>> /*u*/, In<T, typename F::Geometry> geometry,
                             In<T, typename F::Tangent> tangent, In<T, typename F::Stress> unbalanced,
                             In<T, Values<1>> pressure, Out<T, typename F::U> v,
                             Out<T, typename F::Stress> stress) const {
    T weighted[F::size];
    LOBATTO_UNROLL
    for (int i = 0; i < F::size; ++i) {
      stress[i] = i < 3 ? unbalanced[i] - tangent[tangent_root_of_bulk] * pressure.value() : unbalanced[i];
      weighted[i] = geometry[F::root] * stress[i];
    }
    F::set_forces(weighted, geometry.numbers, v);
  }
};

}  // namespace lobatto::kernels
