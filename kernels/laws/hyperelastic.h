// Laws that read a displacement and give the forces of a hyperelastic body, or the point data of its Jacobian
// (kernels/laws/hyperelastic_tangent.h). They run once for each Newton iteration, in FP64.
#pragma once

#include "kernels/laws/coefficients.h"
#include "kernels/laws/strain_energy.h"

namespace lobatto::kernels {

/// The columns of a hyperelastic material. It is neo-Hookean if it has no bulk modulus, and the two before are then
/// Young's modulus and Poisson's ratio.
enum RubberColumn { rubber_expansion, rubber_hot, rubber_cold, rubber_first, rubber_second, rubber_bulk };

/// What changes between runs of these laws, in device memory.
struct Loading {
  double factor = 0;        ///< of the pressures and the thermal strain
  bool is_relaxed = false;  ///< the deformed body counts as free of strain, which makes its Jacobian positive definite
};

/// What the laws on cells and on faces share. They take a displacement after the fields of a CoefficientLaw.
template <int directions, int components>
struct DeformedLaw : CoefficientLaw<directions> {
  static constexpr const char* header = "kernels/laws/hyperelastic.h";
  using Base = CoefficientLaw<directions>;
  using U = Gradient<directions, components>;
  using Inputs = Fields<typename Base::Position, typename Base::Cell, Weight<directions>, U>;

  const Loading* loading;
  bool plane_stress;
};

/// One point of a deformed body.
template <int dim>
struct DeformedPoint {
  using Law = DeformedLaw<dim, dim>;
  using Tensor = Matrix3<double>;

  Rubber material;
  Tensor elastic;
  Tensor duals;  ///< the deformed gradients of the reference coordinates, scaled to a size that FP32 can hold
  double scale;  ///< of those
  double weight;
  double thickness;  ///< the stretch along z

  LOBATTO_HD DeformedPoint(const Law& law, In<double, typename Law::Position> position,
                           In<double, typename Law::Cell> cell, double rule_weight, In<double, typename Law::U> u) {
    const typename Law::Site site(law.table, position, cell);
    double numbers[rubber_bulk + 1];
    LOBATTO_NO_UNROLL
    for (int column = 0; column <= rubber_bulk; ++column) numbers[column] = site(column);
    material = site.has(rubber_bulk) ? Rubber{true, numbers[rubber_first], numbers[rubber_second], numbers[rubber_bulk]}
                                     : Rubber::neo_hookean(numbers[rubber_first], numbers[rubber_second]);
    const double thermal =
        law.loading->factor * numbers[rubber_expansion] * (numbers[rubber_hot] - numbers[rubber_cold]);

    Tensor gradient{}, undeformed{};
    for (int d = 0; d < dim; ++d) {
      undeformed[d] = site.frame().duals[d];
      for (int c = 0; c < dim; ++c) gradient[c][d] = u.derivative(d, c);
    }
    const ThermalSplit split(material, gradient * undeformed, thermal, dim == 2 && law.plane_stress);
    elastic = (law.loading->is_relaxed ? 0.0 : 1.0) * split.elastic;
    thickness = split.stretch * (1 + split.elastic[2][2]);
    duals = undeformed * (split.stretch * split.elastic.shifted(1)).inverse();
    scale = 1 / sqrt(duals.squared_norm());
    duals = scale * duals;
    weight = Law::only_if(material.is_stable(), law.scale * rule_weight * site.frame().measure * split.volume());
  }

  LOBATTO_HD StrainedRubber strained() const { return {material, elastic}; }
  /// The weight for a product of two gradients.
  LOBATTO_HD double tangent_weight() const { return weight / scale / scale; }
};

/// The integral of grad v : tau.
template <int dim>
struct HyperelasticForce : DeformedLaw<dim, dim> {
  using Law = DeformedLaw<dim, dim>;
  using Outputs = Fields<typename Law::U>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> rule, In<double, typename Law::U> u,
                             Out<double, typename Law::U> v) const {
    const DeformedPoint<dim> point(*this, position, cell, rule.weight(), u);
    const Matrix3<double> force = point.strained().kirchhoff() * point.duals.transposed();
    for (int c = 0; c < dim; ++c)
      for (int d = 0; d < dim; ++d) v.derivative(d, c) = point.weight / point.scale * force[c][d];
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

LOBATTO_HD void store_tangent(MooneyRivlinTangent /*for*/, const DeformedPoint<3>& point, bool /*plane_stress*/,
                              double* data) {
  const MooneyRivlinState<double> state = point.strained().mooney_rivlin(point.tangent_weight());
  point.duals.store_by_rows(data);
  state.b.store_symmetric(data + 9);
  data[15] = state.c10;
  data[16] = state.c01;
  data[17] = state.pressure;
  data[18] = state.pressure_slope;
}

LOBATTO_HD void store_tangent(PlaneTangent /*for*/, const DeformedPoint<2>& point, bool plane_stress, double* data) {
  const StrainedRubber strained = point.strained();
  const double compliance = plane_stress ? 1 / strained.stiffness_along_z() : 0;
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

/// The point data of one of the three laws above.
template <class Tangent>
struct TangentData : DeformedLaw<Tangent::U::directions, Tangent::U::directions> {
  static constexpr int dim = Tangent::U::directions;
  using Law = DeformedLaw<dim, dim>;
  using Outputs = Fields<typename Tangent::Data>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> rule, In<double, typename Law::U> u,
                             Out<double, typename Tangent::Data> data) const {
    store_tangent(Tangent{}, DeformedPoint<dim>(*this, position, cell, rule.weight(), u), this->plane_stress,
                  data.numbers);
  }
};

/// One point of a deformed face. Column: the force per area along the face's own normal.
template <int dim>
struct PressedPoint {
  using Law = DeformedLaw<dim - 1, dim>;

  Vector3<double> tangents[2] = {{{0, 0, 0}}, {{0, 0, 1}}};  ///< an edge's second is along z
  double factor;                                             ///< of their cross product, in the residual

  LOBATTO_HD PressedPoint(const Law& law, In<double, typename Law::Position> position,
                          In<double, typename Law::Cell> cell, double rule_weight, In<double, typename Law::U> u)
      : factor(-law.scale * law.loading->factor * rule_weight * typename Law::Site(law.table, position, cell)(0)) {
    for (int d = 0; d < dim - 1; ++d)
      for (int c = 0; c < dim; ++c) tangents[d][c] = position.derivative(d, c) + u.derivative(d, c);
  }
};

/// Minus the load of a pressure that follows its face.
template <int dim>
struct FollowerForce : DeformedLaw<dim - 1, dim> {
  using Law = DeformedLaw<dim - 1, dim>;
  using Outputs = Fields<Values<dim>>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim - 1>> rule, In<double, typename Law::U> u,
                             Out<double, Values<dim>> v) const {
    const PressedPoint<dim> point(*this, position, cell, rule.weight(), u);
    const Vector3<double> normal = cross(point.tangents[0], point.tangents[1]);
    for (int c = 0; c < dim; ++c) v.value(c) = point.factor * normal[c];
  }
};

/// The point data of PressureTangent.
template <int dim>
struct FollowerData : DeformedLaw<dim - 1, dim> {
  using Law = DeformedLaw<dim - 1, dim>;
  using Data = typename PressureTangent<dim>::Data;
  using Outputs = Fields<Data>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim - 1>> rule, In<double, typename Law::U> u,
                             Out<double, Data> data) const {
    const PressedPoint<dim> point(*this, position, cell, rule.weight(), u);
    for (int k = 0; k < Data::width; ++k) data[k] = point.factor * (dim == 2 ? 1 : point.tangents[k / 3][k % 3]);
  }
};

/// A pressure on an edge in plane stress. It needs the thickness, so it runs on the edge's cell, at points of the edge.
struct PressedEdgeLaw : DeformedLaw<2, 2> {
  ExpressionTable pressure;  ///< one expression: the force per area along the edge's own normal
  double along[2];           ///< the edge, in the reference cell
};

struct PressedEdgePoint {
  using Law = PressedEdgeLaw;

  DeformedPoint<2> body;
  double normal[2] = {};  ///< as long as the deformed tangent
  double factor;          ///< of that, in the residual

  LOBATTO_HD PressedEdgePoint(const Law& law, In<double, Law::Position> position, In<double, Law::Cell> cell,
                              double rule_weight, In<double, Law::U> u)
      : body(law, position, cell, rule_weight, u) {
    const double in_first_row[4] = {cell[0], cell[1], cell[2], 0};
    factor = -law.scale * law.loading->factor * rule_weight * body.thickness *
             Law::Site(law.pressure, position, {in_first_row})(0);
    for (int d = 0; d < 2; ++d) {
      normal[0] += law.along[d] * (position.derivative(d, 1) + u.derivative(d, 1));
      normal[1] -= law.along[d] * (position.derivative(d, 0) + u.derivative(d, 0));
    }
  }
};

/// Minus the load of such a pressure.
struct EdgeFollowerForce : PressedEdgeLaw {
  using Outputs = Fields<Values<2>>;

  LOBATTO_HD void operator()(In<double, Position> position, In<double, Cell> cell, In<double, Weight<2>> rule,
                             In<double, U> u, Out<double, Values<2>> v) const {
    const PressedEdgePoint point(*this, position, cell, rule.weight(), u);
    for (int c = 0; c < 2; ++c) v.value(c) = point.factor * point.normal[c];
  }
};

/// The point data of EdgePressureTangent.
struct EdgeFollowerData : PressedEdgeLaw {
  using Data = EdgePressureTangent::Data;
  using Outputs = Fields<Data>;

  LOBATTO_HD void operator()(In<double, Position> position, In<double, Cell> cell, In<double, Weight<2>> rule,
                             In<double, U> u, Out<double, Data> data) const {
    const PressedEdgePoint point(*this, position, cell, rule.weight(), u);
    const StrainedRubber strained = point.body.strained();
    const double compliance = 1 / (strained.stiffness_along_z() * point.body.scale);
    LOBATTO_UNROLL
    for (int trial = 0; trial < 4; ++trial) {
      const int component = trial / 2;
      Matrix3<double> h{};
      h[component] = point.body.duals[trial % 2];
      const double thickening = -compliance * strained.flux(h)[2][2];
      const double turning = along[trial % 2];
      data[trial] = point.factor * (thickening * point.normal[0] + (component == 1 ? turning : 0));
      data[4 + trial] = point.factor * (thickening * point.normal[1] - (component == 0 ? turning : 0));
    }
  }
};

}  // namespace lobatto::kernels
