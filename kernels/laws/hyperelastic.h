// Laws that read a displacement and give the forces of a hyperelastic body, or the point data of its Jacobian
// (kernels/laws/hyperelastic_tangent.h). They run once for each Newton iteration, in FP64.
#pragma once

#include "kernels/laws/coefficients.h"
#include "kernels/laws/strain_energy.h"

namespace lobatto::kernels {

/// What the laws on cells and on faces share. They take a displacement after the fields of a CoefficientLaw.
/// On an axisymmetric mesh they need its value as well as its gradient, for the stretch of the hoop.
template <int directions, int components, bool axisymmetric = false>
struct DeformedLaw : CoefficientLaw<directions> {
  static constexpr const char* header = "kernels/laws/hyperelastic.h";
  using Base = CoefficientLaw<directions>;
  using U = Field<FieldKind::nodal, components, axisymmetric, directions>;
  using Inputs = Fields<typename Base::Position, typename Base::Cell, Weight<directions>, U>;

  const Loading* loading;
  bool plane_stress;
};

/// One point of a deformed body.
template <int dim, bool axisymmetric = false>
struct DeformedPoint {
  using Law = DeformedLaw<dim, dim, axisymmetric>;
  using Tensor = Matrix3<double>;

  double pressure_unit;
  Rubber material;
  Tensor elastic;
  Tensor duals;  ///< the deformed gradients of the reference coordinates, scaled to a size that FP32 can hold
  double scale;  ///< of those
  double weight;
  double swelling;   ///< the thermal growth of the volume, which is in that weight
  double thickness;  ///< the stretch along z
  double hoop = 0;   ///< if axisymmetric: 1 over the deformed radius, scaled like `duals`

  /// `pressure` is the value of that unknown, or null if there is none.
  LOBATTO_HD DeformedPoint(const Law& law, In<double, typename Law::Position> position,
                           In<double, typename Law::Cell> cell, double rule_weight, In<double, typename Law::U> u,
                           const double* pressure = nullptr) {
    const typename Law::Site site(law.table, position, cell);
    double numbers[rubber_bulk + 1];
    LOBATTO_NO_UNROLL
    for (int column = 0; column <= rubber_bulk; ++column) numbers[column] = site(column);
    const bool plane_stress = dim == 2 && !axisymmetric && law.plane_stress;
    pressure_unit = numbers[rubber_pressure_unit];
    material = Rubber(numbers, site.has(rubber_bulk), plane_stress, pressure != nullptr);
    if (pressure && !law.loading->is_relaxed) material.pressure = pressure_unit * *pressure;
    const double thermal =
        law.loading->factor * numbers[rubber_expansion] * (numbers[rubber_hot] - numbers[rubber_cold]);

    Tensor gradient{}, undeformed{};
    for (int d = 0; d < dim; ++d) {
      undeformed[d] = site.frame().duals[d];
      for (int c = 0; c < dim; ++c) gradient[c][d] = u.derivative(d, c);
    }
    Tensor h = gradient * undeformed;
    if constexpr (axisymmetric) h[2][2] = u.value(0) / site.position()[0];
    const ThermalSplit split(material, h, thermal, plane_stress);
    elastic = (law.loading->is_relaxed ? 0.0 : 1.0) * split.elastic;
    thickness = split.stretch * (1 + split.elastic[2][2]);
    duals = undeformed * (split.stretch * split.elastic.shifted(1)).inverse();
    scale = 1 / sqrt(duals.squared_norm());
    duals = scale * duals;
    swelling = split.volume();
    weight = Law::only_if(material.is_stable(), law.scale * rule_weight * site.frame().measure * swelling);
    // A ring that has passed through the axis and turned over has a positive J, but is no answer.
    if constexpr (axisymmetric) hoop = Law::only_if(thickness > 0, scale / (site.position()[0] + u.value(0)));
  }

  LOBATTO_HD StrainedRubber strained() const { return {material, elastic}; }
  /// The weight for a product of two gradients.
  LOBATTO_HD double tangent_weight() const { return weight / scale / scale; }

  /// Sets v so that its product with a test function is the weight times grad v : tau.
  LOBATTO_HD void set_forces(const Tensor& tau, Out<double, typename Law::U> v) const {
    const Tensor force = tau * duals.transposed();
    for (int c = 0; c < dim; ++c)
      for (int d = 0; d < dim; ++d) v.derivative(d, c) = weight / scale * force[c][d];
    if constexpr (axisymmetric) {
      v.value(0) = weight / scale * tau[2][2] * hoop;
      v.value(1) = 0;
    }
  }
};

/// The integral of grad v : tau.
template <int dim, bool axisymmetric = false>
struct HyperelasticForce : DeformedLaw<dim, dim, axisymmetric> {
  using Law = DeformedLaw<dim, dim, axisymmetric>;
  using Outputs = Fields<typename Law::U>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> rule, In<double, typename Law::U> u,
                             Out<double, typename Law::U> v) const {
    const DeformedPoint<dim, axisymmetric> point(*this, position, cell, rule.weight(), u);
    const Matrix3<double> tau = point.strained().kirchhoff();
    point.set_forces(this->plane_stress ? without_stress_along_z(tau) : tau, v);
  }
};

LOBATTO_HD void store_tangent(NeoHookeanTangent /*for*/, const DeformedPoint<3>& point, bool /*plane_stress*/,
                              double* data) {
  const StrainedRubber strained = point.strained();
  const double weight = point.tangent_weight();
  point.duals.store_by_rows(data);
  (weight * point.material.mu() * (point.duals * strained.b() * point.duals.transposed())).store_symmetric(data + 9);
  data[15] = weight * point.material.lambda();
  data[16] = weight * strained.softened_mu();
}

template <class Model>
LOBATTO_HD void store_tangent(StateTangent<Model> /*for*/, const DeformedPoint<3>& point, bool /*plane_stress*/,
                              double* data) {
  const TangentState<double> state = point.strained().state(point.tangent_weight());
  point.duals.store_by_rows(data);
  state.b.store_symmetric(data + 9);
  data[15] = state.first;
  data[16] = state.second;
  data[17] = state.pressure;
  data[18] = state.pressure_slope;
}

LOBATTO_HD void store_tangent(PlaneTangent /*for*/, const DeformedPoint<2>& point, bool plane_stress, double* data) {
  const StrainedRubber strained = point.strained();
  const double compliance = plane_stress ? 1 / strained.stiffness_along(2) : 0;
  LOBATTO_UNROLL
  for (int trial = 0; trial < 4; ++trial) {
    Matrix3<double> h{};
    h[trial / 2] = point.duals[trial % 2];
    if (plane_stress) h[2][2] = -compliance * strained.flux(h)[2][2];  // the thickness gives way
    const Matrix3<double> flux = strained.flux(h);
    LOBATTO_UNROLL
    for (int test = 0; test < 4; ++test)
      if (test >= trial)
        data[symmetric_index(4, trial, test)] = point.tangent_weight() * dot(flux[test / 2], point.duals[test % 2]);
  }
}

LOBATTO_HD void store_tangent(AxisymmetricTangent /*for*/, const DeformedPoint<2, true>& point, bool /*plane_stress*/,
                              double* data) {
  const StrainedRubber strained = point.strained();
  LOBATTO_UNROLL
  for (int trial = 0; trial < 5; ++trial) {
    Matrix3<double> h{};
    h[trial / 2] = trial < 4 ? point.duals[trial % 2] : Vector3<double>{{0, 0, point.hoop}};
    const Matrix3<double> flux = strained.flux(h);
    LOBATTO_UNROLL
    for (int test = 0; test < 4; ++test)
      if (test >= trial)
        data[symmetric_index(5, trial, test)] = point.tangent_weight() * dot(flux[test / 2], point.duals[test % 2]);
    data[symmetric_index(5, trial, 4)] = point.tangent_weight() * flux[2][2] * point.hoop;
  }
}

/// The point data of one of the laws above.
template <class Tangent>
struct TangentData : DeformedLaw<Tangent::U::directions, Tangent::U::directions, Tangent::U::has_values> {
  static constexpr int dim = Tangent::U::directions;
  static constexpr bool axisymmetric = Tangent::U::has_values;
  using Law = DeformedLaw<dim, dim, axisymmetric>;
  using Outputs = Fields<typename Tangent::Data>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> rule, In<double, typename Law::U> u,
                             Out<double, typename Tangent::Data> data) const {
    store_tangent(Tangent{}, DeformedPoint<dim, axisymmetric>(*this, position, cell, rule.weight(), u),
                  this->plane_stress, data.numbers);
  }
};

}  // namespace lobatto::kernels
