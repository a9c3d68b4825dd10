// The Jacobians of hyperelasticity, from numbers stored for each point by kernels/laws/hyperelastic.h.
//
// With the Kirchhoff stress tau, and h the gradient of the increment in the deformed body, the Jacobian is the integral
// of grad v : (d tau - tau hᵀ). That needs a fraction of the 45 numbers of a general tangent.
#pragma once

#include "kernels/law.h"
#include "kernels/matrix3.h"

namespace lobatto::kernels {

/// What changes between runs of the hyperelastic laws, in device memory.
struct Loading {
  double factor = 0;        ///< of the pressures, the centrifugal force and the thermal strain
  bool is_relaxed = false;  ///< the deformed body counts as free of strain, which makes its Jacobian positive definite
};

/// The flux is mu h b + lambda tr(h) I + (mu - lambda ln J) hᵀ, and its first term is a Laplacian's. The data are the
/// deformed gradients of the reference coordinates, that Laplacian's metric, and the other two factors.
struct NeoHookeanTangent {
  static constexpr const char* header = "kernels/laws/hyperelastic_tangent.h";
  using U = Gradient<3, 3>;
  using Data = PointData<17>;
  using Inputs = Fields<U, Data>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Data> data, Out<T, U> v) const {
    const auto gradient = Matrix3<T>::by_rows(u.numbers);
    const auto duals = Matrix3<T>::by_rows(data.numbers);
    const Matrix3<T> h = gradient * duals;
    const Matrix3<T> flux = (data[16] * h.transposed()).shifted(data[15] * h.trace());
    (gradient * Matrix3<T>::symmetric(data.numbers + 9) + flux * duals.transposed()).store_by_rows(v.numbers);
  }
};

/// What the other models need of a deformation.
template <class T>
struct TangentState {
  Matrix3<T> b;  ///< F Fᵀ; in an isochoric model, times J^(-2/3)
  T first, second;
  T pressure;        ///< positive in tension; in an isochoric model, times J
  T pressure_slope;  ///< along ln J, or along the trace of the Green strain
};

/// The data are those gradients, then a TangentState. Model::flux gives d tau - tau hᵀ.
template <class Model>
struct StateTangent {
  static constexpr const char* header = "kernels/laws/hyperelastic_tangent.h";
  using U = Gradient<3, 3>;
  using Data = PointData<19>;
  using Inputs = Fields<U, Data>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Data> data, Out<T, U> v) const {
    const auto duals = Matrix3<T>::by_rows(data.numbers);
    const TangentState<T> state{Matrix3<T>::symmetric(data.numbers + 9), data[15], data[16], data[17], data[18]};
    (Model::flux(state, Matrix3<T>::by_rows(u.numbers) * duals) * duals.transposed()).store_by_rows(v.numbers);
  }
};

/// `first` and `second` are c10 and c01.
struct MooneyRivlinTangent : StateTangent<MooneyRivlinTangent> {
  template <class T>
  static LOBATTO_HD Matrix3<T> flux(const TangentState<T>& state, const Matrix3<T>& h) {
    const Matrix3<T>& b = state.b;
    const T first = T(2) * (state.first + state.second * b.trace());
    const T second = T(2) * state.second;
    const Matrix3<T> tau = (first * b - second * (b * b)).deviator().shifted(state.pressure);
    const Matrix3<T> half = h.deviator() * b;
    const Matrix3<T> db = half + half.transposed();
    const Matrix3<T> mixed = db * b;
    const Matrix3<T> change = second * (db.trace() * b - (mixed + mixed.transposed())) + first * db;
    return change.deviator().shifted(state.pressure_slope * h.trace()) - tau * h.transposed();
  }
};

/// `first` and `second` are the derivatives of the energy along the trace of b.
struct YeohTangent : StateTangent<YeohTangent> {
  template <class T>
  static LOBATTO_HD Matrix3<T> flux(const TangentState<T>& state, const Matrix3<T>& h) {
    const Matrix3<T> tau = (T(2) * state.first * state.b).deviator().shifted(state.pressure);
    const Matrix3<T> half = h.deviator() * state.b;
    const Matrix3<T> db = half + half.transposed();
    const Matrix3<T> change = T(2) * state.second * db.trace() * state.b + T(2) * state.first * db;
    return change.deviator().shifted(state.pressure_slope * h.trace()) - tau * h.transposed();
  }
};

/// `first` is mu.
struct SaintVenantTangent : StateTangent<SaintVenantTangent> {
  template <class T>
  static LOBATTO_HD Matrix3<T> flux(const TangentState<T>& state, const Matrix3<T>& h) {
    const Matrix3<T>& b = state.b;
    const Matrix3<T> hb = h * b;
    const Matrix3<T> left = state.first * (hb + b * (h + h.transposed())) + (state.pressure - state.first) * h;
    return left.shifted(state.pressure_slope * hb.trace()) * b;
  }
};

/// In 2D the whole symmetric matrix between reference gradients is the smallest form, and serves every law.
struct PlaneTangent {
  static constexpr const char* header = "kernels/laws/hyperelastic_tangent.h";
  using U = Gradient<2, 2>;
  using Data = PointData<symmetric_size(4)>;
  using Inputs = Fields<U, Data>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Data> data, Out<T, U> v) const {
    LOBATTO_UNROLL
    for (int row = 0; row < 4; ++row) {
      v[row] = data[symmetric_index(4, row, 0)] * u[0];
      LOBATTO_UNROLL
      for (int column = 1; column < 4; ++column) v[row] += data[symmetric_index(4, row, column)] * u[column];
    }
  }
};

/// The same on an axisymmetric mesh, where the radial displacement, which strains the hoop, follows those four.
struct AxisymmetricTangent {
  static constexpr const char* header = "kernels/laws/hyperelastic_tangent.h";
  using U = ValuesAndGradient<2, 2>;
  using Data = PointData<symmetric_size(5)>;
  using Inputs = Fields<U, Data>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Data> data, Out<T, U> v) const {
    LOBATTO_UNROLL
    for (int row = 0; row < 5; ++row) {
      T sum = data[symmetric_index(5, row, 4)] * u.value(0);
      LOBATTO_UNROLL
      for (int column = 0; column < 4; ++column)
        sum += data[symmetric_index(5, row, column)] * u.derivative(column % 2, column / 2);
      (row < 4 ? v.derivative(row % 2, row / 2) : v.value(0)) = sum;
    }
    v.value(1) = T(0);
  }
};

/// How a pressure's force turns and grows with its face, in a body of `dim` dimensions. The data are the face's
/// deformed tangents times the pressure, or in 2D the pressure alone. It is not symmetric.
template <int dim>
struct PressureTangent {
  static constexpr const char* header = "kernels/laws/hyperelastic_tangent.h";
  using U = ValuesAndGradient<dim - 1, dim>;
  using Data = PointData<dim == 3 ? 6 : 1>;
  using Inputs = Fields<U, Data>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Data> data, Out<T, U> v) const {
    LOBATTO_UNROLL
    for (int i = 0; i < U::width; ++i) v[i] = T(0);
    if constexpr (dim == 2) {
      v.value(0) = data[0] * u.derivative(0, 1);
      v.value(1) = -data[0] * u.derivative(0, 0);
    } else {
      const Vector3<T> along_s{{u.derivative(0, 0), u.derivative(0, 1), u.derivative(0, 2)}};
      const Vector3<T> along_t{{u.derivative(1, 0), u.derivative(1, 1), u.derivative(1, 2)}};
      const Vector3<T> first = cross(along_s, Vector3<T>{{data[3], data[4], data[5]}});
      const Vector3<T> second = cross(Vector3<T>{{data[0], data[1], data[2]}}, along_t);
      LOBATTO_UNROLL
      for (int c = 0; c < 3; ++c) v.value(c) = first[c] + second[c];
    }
  }
};

/// The same on an axisymmetric mesh, where the face also grows with its radius. The data are the pressure times the
/// deformed circumference, then the derivative of the force along the radius.
struct AxisymmetricPressureTangent {
  static constexpr const char* header = "kernels/laws/hyperelastic_tangent.h";
  using U = ValuesAndGradient<1, 2>;
  using Data = PointData<3>;
  using Inputs = Fields<U, Data>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Data> data, Out<T, U> v) const {
    PressureTangent<2>{}(u, In<T, PointData<1>>{data.numbers}, v);
    LOBATTO_UNROLL
    for (int c = 0; c < 2; ++c) v.value(c) += data[1 + c] * u.value(0);
  }
};

/// The same for an edge in plane stress, whose thickness changes with the whole gradient in its cell. The data are the
/// matrix from that gradient to the force.
struct EdgePressureTangent {
  static constexpr const char* header = "kernels/laws/hyperelastic_tangent.h";
  using U = ValuesAndGradient<2, 2>;
  using Data = PointData<8>;
  using Inputs = Fields<U, Data>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Data> data, Out<T, U> v) const {
    LOBATTO_UNROLL
    for (int i = 0; i < U::width; ++i) v[i] = T(0);
    LOBATTO_UNROLL
    for (int k = 0; k < 8; ++k) v.value(k / 4) += data[k] * u.derivative(k % 2, k / 2 % 2);
  }
};

/// Minus the centrifugal force that a displacement adds, as it carries the mass away from the axis. It is linear, so it
/// is its own Jacobian. The data are those of StoredMass, times the square of the rate.
template <int dim>
struct SpinSoftening {
  static constexpr const char* header = "kernels/laws/hyperelastic_tangent.h";
  using U = Values<dim>;
  using Inputs = Fields<U, PointData<1>>;
  using Outputs = Fields<U>;

  const Loading* loading;
  double axis[3];  ///< of length 1

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, PointData<1>> mass, Out<T, U> v) const {
    T along = T(0);
    LOBATTO_UNROLL
    for (int c = 0; c < dim; ++c) along += T(axis[c]) * u.value(c);
    LOBATTO_UNROLL
    for (int c = 0; c < dim; ++c) v.value(c) = T(loading->factor) * mass[0] * (T(axis[c]) * along - u.value(c));
  }
};

/// The mean of a pressure's tangent and its transpose.
template <class Tangent>
struct SymmetricPart : Tangent {
  using U = typename Tangent::U;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, typename Tangent::Data> data, Out<T, U> v) const {
    Tangent::operator()(u, data, v);
    LOBATTO_UNROLL
    for (int j = 0; j < U::width; ++j) {
      T unit[U::width];
      T column[U::width];
      LOBATTO_UNROLL
      for (int i = 0; i < U::width; ++i) unit[i] = T(i == j ? 1 : 0);
      Tangent::operator()(In<T, U>{unit}, data, Out<T, U>{column});
      LOBATTO_UNROLL
      for (int i = 0; i < U::width; ++i) v[j] += column[i] * u[i];
      v[j] = T(0.5) * v[j];
    }
  }
};

}  // namespace lobatto::kernels
