// The laws of kernels/laws/hyperelastic.h for cells with a pressure unknown, which they read after the displacement.
#pragma once

#include "kernels/laws/hyperelastic.h"
#include "kernels/laws/mixed_pressure.h"

namespace lobatto::kernels {

template <int dim, bool axisymmetric>
struct MixedDeformedLaw : DeformedLaw<dim, dim, axisymmetric> {
  static constexpr const char* header = "kernels/laws/mixed_hyperelastic.h";
  using Law = DeformedLaw<dim, dim, axisymmetric>;
  using P = Values<dim>;
  using Inputs = Fields<typename Law::Position, typename Law::Cell, Weight<dim>, typename Law::U, P>;
};

/// The forces, and the integral of q (g - compliance p).
template <int dim, bool axisymmetric>
struct MixedHyperelasticForce : MixedDeformedLaw<dim, axisymmetric> {
  using Law = MixedDeformedLaw<dim, axisymmetric>;
  using Outputs = Fields<typename Law::U, typename Law::P>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> rule, In<double, typename Law::U> u, In<double, typename Law::P> p,
                             Out<double, typename Law::U> v, Out<double, typename Law::P> q) const {
    const DeformedPoint<dim, axisymmetric> point(*this, position, cell, rule.weight(), u, &p.value());
    const StrainedRubber strained = point.strained();
    point.set_forces(strained.kirchhoff(), v);
    q.value() = point.weight * point.pressure_unit *
                (strained.dilatation() - point.material.compliance * point.material.pressure);
    for (int c = 1; c < dim; ++c) q.value(c) = 0;
  }
};

/// The point data of A.
template <class Tangent>
struct MixedTangentData : MixedDeformedLaw<Tangent::U::directions, Tangent::U::has_values> {
  static constexpr int dim = Tangent::U::directions;
  static constexpr bool axisymmetric = Tangent::U::has_values;
  using Law = MixedDeformedLaw<dim, axisymmetric>;
  using Outputs = Fields<typename Tangent::Data>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> rule, In<double, typename Law::U> u, In<double, typename Law::P> p,
                             Out<double, typename Tangent::Data> data) const {
    store_tangent(Tangent{}, DeformedPoint<dim, axisymmetric>(*this, position, cell, rule.weight(), u, &p.value()),
                  false, data.numbers);
  }
};

/// The point data of the laws of kernels/laws/mixed_pressure.h.
template <int dim, bool axisymmetric>
struct DeformedPressureData : MixedDeformedLaw<dim, axisymmetric> {
  using Law = MixedDeformedLaw<dim, axisymmetric>;
  using Mixed = MixedLaw<dim, axisymmetric>;
  using Outputs = Fields<typename Mixed::Data>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> rule, In<double, typename Law::U> u, In<double, typename Law::P> p,
                             Out<double, typename Mixed::Data> data) const {
    const DeformedPoint<dim, axisymmetric> point(*this, position, cell, rule.weight(), u, &p.value());
    const StrainedRubber strained = point.strained();
    point.set_forces(point.pressure_unit * strained.dilatation_gradient(), {data.numbers});
    double stiffness = 0;
    LOBATTO_NO_UNROLL
    for (int axis = 0; axis < dim; ++axis) stiffness += strained.stiffness_along(axis) / dim;
    const double weight = point.weight * point.pressure_unit * point.pressure_unit;
    data[Mixed::compliance] = weight * point.material.compliance;
    data[Mixed::shear_compliance] = weight / (point.swelling * point.material.mu());  // the same at any load
    data[Mixed::wave_compliance] = weight / larger(stiffness, 2 * point.material.mu());
  }
};

}  // namespace lobatto::kernels
